package main

// #include "bridge.h"
import "C"

import (
	"github.com/vkpick/vkpick/scene"
)

//export go_node_set_identity
func go_node_set_identity(node handle, identity *C.const_char) C.vkpick_code {
	return call(func() error { return asInvalid(getNode(node).SetIdentity(C.GoString(identity))) })
}

//export go_node_group
func go_node_group(node handle, group *handle, identity **C.const_char) C.vkpick_code {
	return call(func() error {
		*need(group, "group") = 0
		nearest := getNode(node).Group()
		if identity != nil {
			*identity = setThreadText(C.TEXT_IDENTITY, nearest.Identity())
		}
		if nearest == nil {
			return errMiss
		}
		*group = nodeHandle(node, nearest)
		return nil
	})
}

//export go_scene_find_groups
func go_scene_find_groups(
	s handle, identity *C.const_char, nodes *handle, capacity C.size_t, count *C.size_t,
) C.vkpick_code {
	return call(func() error {
		out := newNodesOut(nodes, capacity, count)
		out.set(s, nodesOf(get[*scene.Scene](s).FindGroups(C.GoString(need(identity, "identity")))))
		return nil
	})
}
