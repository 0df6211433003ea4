package world

import (
	"slices"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A share is the answer to some rays or points in a row.
type share struct {
	items     []resolve.Item
	unseen    []stage.Ref
	truncated bool
}

// inShares answers a batch on all cores, in half-open ranges of at most grain.
func inShares(q *Query, count, grain int, answer func(first, end int) share) Answer {
	var all share
	if count <= grain {
		all = answer(0, count)
	} else {
		shares := make([]share, (count+grain-1)/grain)
		parallel.Ranges(count, grain, func(first, end int) { shares[first/grain] = answer(first, end) })
		all = joinShares(shares)
	}
	return NewAnswer(resolve.InWorld(q.Target, q.Naming, all.items, all.truncated), all.unseen)
}

func joinShares(shares []share) (all share) {
	lists := make([][]resolve.Item, len(shares))
	for i, s := range shares {
		lists[i] = s.items
		all.unseen = append(all.unseen, s.unseen...)
		all.truncated = all.truncated || s.truncated
	}
	all.items = slices.Concat(lists...)
	return all
}
