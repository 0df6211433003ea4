package scene

// Scene returns the scene that made the node.
func (n *Node) Scene() *Scene { return n.scene }
