package renderer

import (
	"context"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/host/pairs"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

// Pairs asks for each object of a and other object of b that come within a distance, which may be 0. A hit names the
// object of a, and has a Relation and the Other object. The nearest pair comes first.
//
// A [World] answers it, and so does a [Renderer], at once and on the host.
// Of an object whose elements a set has, only those count. The sets are not kept past the call that takes the query.
func Pairs(a, b *scene.Set, within float64) Query {
	return Query{Region: Region{Shape: ShapePairs, A: a, B: b, Radius: within}}
}

// NearestPair is [Pairs] for the one pair that is nearest, within the query's MaxDistance.
func NearestPair(a, b *scene.Set) Query {
	return Query{Region: Region{Shape: ShapeNearestPair, A: a, B: b}}
}

// A Relation says how the two objects of a pair lie to each other. It prints in lower case, such as "apart".
type Relation = pick.Relation

// The relations. Only objects that are apart have a distance above 0.
const (
	RelationNone     = pick.Unrelated // of a hit that is no pair
	RelationApart    = pick.Apart
	RelationTouching = pick.Touching // their surfaces meet, but neither passes the other by more than Tolerance
	RelationCrossing = pick.Crossing
	RelationInside   = pick.Inside // one of them is wholly in the other's closed solid
)

// Other is the second object or group of a pair. Its fields are those of a [Hit].
type Other struct {
	Path, Member scene.Path
	Key          uint64
	// Position is its point that is nearest the hit's. Unless they are apart, both are one point that they share.
	Position mgl64.Vec3
}

// selectPairs answers a query of Pairs or NearestPair, which is the host's work, as a [World] does.
func (r *Renderer) selectPairs(ctx context.Context, v scene.View, q *Query) (*Result, error) {
	if err := r.runner.Err(); err != nil {
		return nil, err
	}
	if err := pick.Check(q, pick.Paired); err != nil {
		return nil, err
	}
	result, err := World{Scene: r.scene, View: v}.pairs(q, ctx.Done())
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return result, err
}

// startPairs is selectPairs for a query that need not be waited for.
func (r *Renderer) startPairs(ctx context.Context, v scene.View, q *Query, frame *runner.Frame) (*Pending, error) {
	result, err := r.selectPairs(ctx, v, q)
	if err != nil {
		return nil, err
	}
	p := &Pending{task: r.runner.NewTask(frame), result: result}
	p.task.End(nil)
	return p, nil
}

// pairs runs a checked query of Pairs or NearestPair.
func (w World) pairs(q *Query, stop parallel.Stop) (*Result, error) {
	var sets [2]*itemset.Set
	for i, given := range [2]pick.Set{q.Region.A, q.Region.B} {
		set, ok := given.(*scene.Set)
		if !ok {
			return nil, fmt.Errorf("%w: %v takes two of *scene.Set, not %T", ErrInvalidQuery, q.Region.Shape, given)
		}
		for item := range set.Runs() {
			if item.Path.Node().Scene() != w.Scene {
				return nil, fmt.Errorf("%w: %s is in another scene", ErrInvalidQuery, item.Path)
			}
		}
		sets[i] = (*itemset.Set)(set)
	}
	st := stage.Of(w.Scene)
	if err := st.Read(); err != nil {
		return nil, err
	}
	defer st.Done()
	selection, unseen := pairs.Ask(q, sets[0], sets[1], st, stage.View(w.View).Lens(), stop)
	return &Result{selection: selection, unseen: unseen}, nil
}

func (h *Hit) setPair(item *resolve.Item, byGroup bool) {
	p := item.Pair
	h.Located, h.Position, h.Distance, h.Relation = true, p.Positions[0], item.Distance, p.Relation
	h.Other = Other{Path: scene.Path(p.Other.Ref), Key: p.Other.Key, Position: p.Positions[1]}
	if byGroup {
		h.Other.Member = h.Other.Path
		h.Other.Path, h.Other.Key = groupOf(p.Other)
	}
}
