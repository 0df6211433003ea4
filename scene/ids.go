package scene

// idsPerPage is few enough that a page which is kept for one node wastes little.
const idsPerPage = 16

// A nodeTable finds nodes by their IDs. Those are consecutive, so one entry of the map serves a page of them.
type nodeTable map[uint64]*[idsPerPage]*Node

func (t nodeTable) find(id uint64) *Node {
	if page := t[id/idsPerPage]; page != nil {
		return page[id%idsPerPage]
	}
	return nil
}

// appendAll appends what find gives for each ID. Those that follow each other are mostly on one page.
func (t nodeTable) appendAll(nodes []*Node, ids []uint64) []*Node {
	var page *[idsPerPage]*Node
	for i, id := range ids {
		if i == 0 || id/idsPerPage != ids[i-1]/idsPerPage {
			page = t[id/idsPerPage]
		}
		if page == nil {
			nodes = append(nodes, nil)
		} else {
			nodes = append(nodes, page[id%idsPerPage])
		}
	}
	return nodes
}

func (t nodeTable) add(n *Node) {
	page := t[n.id/idsPerPage]
	if page == nil {
		page = new([idsPerPage]*Node)
		t[n.id/idsPerPage] = page
	}
	page[n.id%idsPerPage] = n
}

func (t nodeTable) remove(n *Node) {
	page := t[n.id/idsPerPage]
	page[n.id%idsPerPage] = nil
	if *page == [idsPerPage]*Node{} {
		delete(t, n.id/idsPerPage)
	}
}
