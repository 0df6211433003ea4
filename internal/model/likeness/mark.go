package likeness

import (
	"errors"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Mark is what a file keeps of a node, to find it again. docs/saved-selections.md explains the fields.
type Mark struct {
	Parent   *int   `json:"parent,omitempty"` // an earlier mark; nil for a root
	Place    int    `json:"place,omitempty"`
	Name     string `json:"name,omitempty"`
	Family   Hash   `json:"family,omitempty"` // zero if a sibling has the same name
	Identity string `json:"identity,omitempty"`
	Shared   bool   `json:"shared,omitempty"` // another occurrence has the same identity
	Own      int    `json:"own,omitempty"`
	Height   int    `json:"height,omitempty"`
	Shape
	Twins      Twins `json:"twins,omitempty"`
	Look       Hash  `json:"look,omitempty"`       // set only if it has twins
	Duplicates int   `json:"duplicates,omitempty"` // how many siblings have the same Look
	Copies     Hash  `json:"copies,omitempty"`
	// These are set only if the mark is a parent.
	Layout Hash         `json:"layout,omitempty"`
	World  *[12]float64 `json:"world,omitempty"`
}

// Twins says which other nodes had the same shape in the same place.
type Twins uint8

const (
	noTwins      Twins = iota
	otherTwins         // some had, but no sibling of the same name
	siblingTwins       // a sibling of the same name had
)

// Marks makes the marks of some nodes and of their ancestors. The zero value has none.
type Marks struct {
	List    []Mark
	numbers map[*Node]int
}

// Add returns the index in List of the mark of a survey's node.
func (m *Marks) Add(s *Survey, n *Node) int {
	if number, ok := m.numbers[n]; ok {
		return number
	}
	mark := Mark{
		Place: n.place, Name: n.name, Identity: n.identity, Shared: len(s.byIdentity[n.identity]) > 1,
		Own: n.corners, Height: n.height, Shape: n.shape.forFile(), Copies: n.copies,
	}
	if n.Parent != nil {
		mark.Parent = new(m.Add(s, n.Parent))
		m.List[*mark.Parent].describeParent(n.Parent)
		mark.Twins = s.twinsOf(n)
		if mark.Twins != noTwins {
			mark.Look, mark.Duplicates = n.look, len(n.Parent.childIndex().byLook[n.look])-1
		}
		if only, family := n.Parent.named(n.name); only != nil {
			mark.Family = family.names
		}
	}
	if m.numbers == nil {
		m.numbers = map[*Node]int{}
	}
	m.numbers[n] = len(m.List)
	m.List = append(m.List, mark)
	return len(m.List) - 1
}

func (m *Mark) describeParent(n *Node) {
	m.Layout = n.layout
	if m.World != nil || n.world == spatial.Identity() || m.Corners == 0 { // without corners it is beyond JSON's numbers
		return
	}
	m.World = new([12]float64)
	for i, r := range n.world {
		copy(m.World[4*i:], []float64{r.X, r.Y, r.Z, r.W})
	}
}

func (m *Mark) world() spatial.Affine {
	world := spatial.Identity()
	for i := 0; m.World != nil && i < len(world); i++ {
		world[i] = spatial.RowOf([4]float64(m.World[4*i:]))
	}
	return world
}

func (s *Survey) twinsOf(n *Node) Twins {
	// Twice the tolerance also takes in what an export could move to within it.
	hasTwin := func(x *shapeIndex) bool {
		twin, several := x.find(x.class(n), &n.shape, 2*n.shape.tolerance(), func(other *Node) bool { return other != n })
		return twin != nil || several
	}
	switch {
	case !hasTwin(&s.inScene):
		return noTwins
	case !hasTwin(&s.amongNamesakes):
		return otherTwins
	}
	return siblingTwins
}

// PlaceOf returns the hash by which an instance is found again, or zero if another has the same transform.
func (n *Node) PlaceOf(instance int) Hash {
	if instance >= len(n.instances) {
		return 0
	}
	if _, only := n.instanceAt(n.instances[instance]); !only {
		return 0
	}
	return n.instances[instance]
}

// FindInstance returns the instance that one of a mark's is now, given its number then and what PlaceOf returned.
func (n *Node) FindInstance(m *Mark, instance int, place Hash) (int, bool) {
	if n.copies == m.Copies {
		return instance, instance < len(n.instances)
	}
	return n.instanceAt(place)
}

// A trail is how far the search for a mark has come.
type trail struct {
	node   *Node          // nil if it was not found
	anchor *Node          // the nearest at or above it that was found; nil if nothing below it can be
	motion spatial.Affine // how the anchor has moved since
}

// Find returns the node that each mark was made of, or nil where the survey has none that it can vouch for.
func (s *Survey) Find(marks []Mark) ([]*Node, error) {
	nodes, trails := make([]*Node, len(marks)), make([]trail, len(marks))
	for i := range marks {
		m := &marks[i]
		switch {
		case m.Parent == nil:
			nodes[i] = s.nodes[0]
		case *m.Parent < 0 || *m.Parent >= i:
			return nil, errors.New(`the "parent" of a node is the number of an earlier one`)
		default:
			nodes[i] = s.find(m, &marks[*m.Parent], &trails[*m.Parent])
		}
		if nodes[i] != nil {
			trails[i] = trail{nodes[i], nodes[i], motionOf(m, nodes[i])}
		} else if !s.goesByIdentity(m) { // what was in a group has gone with it
			trails[i] = trails[*m.Parent]
			trails[i].node = nil
		}
	}
	return nodes, nil
}

// StandIns returns nodes for marks that Find could not tell from their exact duplicates, where that does not matter:
// all of the duplicates are selected whole, and as many are still there. Found is what Find returned.
func StandIns(marks []Mark, found []*Node, selected []bool) map[int]*Node {
	type kind struct {
		parent *Node
		look   Hash
	}
	lost := map[kind][]int{}
	for i, m := range marks {
		if found[i] == nil && selected[i] && m.Duplicates > 0 && m.Identity == "" && found[*m.Parent] != nil {
			k := kind{found[*m.Parent], m.Look}
			lost[k] = append(lost[k], i)
		}
	}
	standIns := map[int]*Node{}
	for k, duplicates := range lost {
		now := k.parent.childIndex().byLook[k.look]
		if len(duplicates) == len(now) && len(now) == marks[duplicates[0]].Duplicates+1 {
			for i, mark := range duplicates {
				standIns[mark] = now[i]
			}
		}
	}
	return standIns
}

// motionOf returns how a node has moved since its mark was made. If its shape is where it was, it has not, whatever
// an export has made of its transform.
func motionOf(m *Mark, n *Node) spatial.Affine {
	before := m.world()
	back, invertible := before.Inverse()
	if !invertible || m.matches(&n.shape, m.tolerance()) {
		return spatial.Identity()
	}
	return n.world.After(&back)
}

// goesByIdentity reports whether a mark's node must have its identity. In a scene without any, it cannot.
func (s *Survey) goesByIdentity(m *Mark) bool { return m.Identity != "" && len(s.byIdentity) > 0 }

func (s *Survey) find(m, parent *Mark, above *trail) *Node {
	if holder := onlyOf(s.byIdentity[m.Identity]); holder != nil && !m.Shared {
		return holder
	}
	if above.anchor == nil {
		return nil
	}
	possible := func(n *Node) bool {
		return n != nil && n.isBelow(above.anchor) && (!s.goesByIdentity(m) || n.identity == m.Identity)
	}
	shape := m.mapped(&above.motion)
	var named *Node
	if p := above.node; p != nil {
		if p.layout == parent.Layout && m.Place >= 0 && m.Place < len(p.children) && possible(p.children[m.Place]) {
			return p.children[m.Place]
		}
		if exact := onlyOf(p.childIndex().byLook[m.Look]); m.Duplicates == 0 && possible(exact) {
			return exact
		}
		namesake, _ := s.amongNamesakes.find(classOf(m.Height, p, m.Name), &shape, shape.tolerance(), possible)
		if namesake != nil && m.Twins < siblingTwins {
			return namesake
		}
		named = p.editedChild(m, &shape)
	}
	alike, several := s.inScene.find(classOf(m.Height, nil, ""), &shape, shape.tolerance(), possible)
	switch {
	case several:
	case alike == nil && possible(named):
		return named
	case !possible(named) && m.Twins == noTwins && shape.radius() > 0: // a mere point is too little to go by
		return alike // it has been renamed, or put under another parent
	}
	return nil
}

// editedChild returns the child that has a mark's name, if that name can be trusted though its shape has changed.
func (n *Node) editedChild(m *Mark, shape *Shape) *Node {
	child, family := n.named(m.Name)
	if child == nil || family.names != m.Family || child.corners != m.Own {
		return nil
	}
	// Numbered names may have been dealt out anew, so they need some likeness too.
	near := child.shape.Centre.Sub(shape.Centre).Len() <= shape.radius()/4
	if family.size > 1 && child.shape.Corners != m.Corners && !near {
		return nil
	}
	return child
}
