package gltf

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// A reader decodes what one scene of a document uses, each thing once.
type reader struct {
	in    *draft.Input
	doc   *document
	bin   []byte
	model draft.Model

	parents   []ref
	places    []int       // for each glTF node, its index in model.Nodes, or absent or fixedJoint
	inRig     map[int]int // from an index in model.Nodes to that in model.Animated
	switched  []int       // the indices in model.Nodes whose selectability is animated
	compactor draft.Compactor

	fileBytes, geometryBytes, animationBytes, imageBytes, metadataBytes int64

	files      map[string][]byte
	buffers    map[ref][]byte
	views      map[ref][]byte
	imageFiles map[ref][]byte
	arrays     map[ref]*array
	meshes     map[meshKey]*scene.Mesh
	worlds     map[ref]mgl64.Mat4
	skins      map[ref]*draft.Skin
	materials  map[ref]*material
	cutouts    map[cutoutKey]*scene.Cutout
	idTextures map[idTextureKey]*scene.FeatureIDTexture
	images     map[ref]image.Image
	heldTexels int // in images
}

// Values of reader.places for a node that is not in the scene. A fixedJoint is one that a skin in the scene still
// uses.
const (
	absent     = -1
	fixedJoint = -2
)

// Read reads a .gltf or a .glb.
func Read(in *draft.Input) (*draft.Model, error) {
	doc, bin, err := unpack(in)
	if err != nil {
		return nil, err
	}
	r := &reader{in: in, doc: doc, bin: bin, fileBytes: in.Size}
	r.readExtensions()
	if err := r.findParents(); err != nil {
		return nil, err
	}
	roots, err := r.roots()
	if err != nil {
		return nil, err
	}
	if err := r.unpackDraco(roots); err != nil {
		return nil, err
	}
	r.model.Nodes, r.places = make([]draft.Node, 0, len(doc.Nodes)), slices.Repeat([]int{absent}, len(doc.Nodes))
	for _, root := range roots {
		if err := r.addTree(root, draft.Top); err != nil {
			return nil, err
		}
	}
	if err := r.addSkins(); err != nil {
		return nil, err
	}
	r.readClips()
	r.markUnpickable()
	return new(r.model), nil
}

// findParents checks that the nodes form trees within the limits, so that walks of them end.
func (r *reader) findParents() error {
	nodes := r.doc.Nodes
	if len(nodes) > r.in.Limits.Nodes {
		return draft.Over("Nodes", r.in.Limits.Nodes, "nodes")
	}
	r.parents = make([]ref, len(nodes))
	for i := range nodes {
		for _, child := range nodes[i].Children {
			if _, err := find(nodes, child, "node"); err != nil {
				return fmt.Errorf("%s: children: %w", r.nodeLabel(ref(i+1)), err)
			}
			if other := r.parents[child.index()]; other.given() {
				return fmt.Errorf("%s is a child of node %v and again of node %d: "+
					"nodes must form trees, with no cycle or shared child", r.nodeLabel(child), other, i)
			}
			r.parents[child.index()] = ref(i + 1)
		}
	}
	reached := make([]bool, len(nodes))
	for depth, level := 1, r.parentless(); len(level) > 0; depth++ {
		if limit := min(r.in.Limits.Depth, scene.MaxDepth); depth > limit {
			return fmt.Errorf("%s is nested %w", r.nodeLabel(level[0]), draft.Over("Depth", limit, "levels"))
		}
		var next []ref
		for _, n := range level {
			reached[n.index()] = true
			next = append(next, nodes[n.index()].Children...)
		}
		level = next
	}
	if i := slices.Index(reached, false); i >= 0 {
		for ; !reached[i]; i = r.parents[i].index() {
			reached[i] = true
		}
		return fmt.Errorf("%s is its own ancestor: the hierarchy has a cycle", r.nodeLabel(ref(i+1)))
	}
	return nil
}

func (r *reader) parentless() (nodes []ref) {
	for i, parent := range r.parents {
		if !parent.given() {
			nodes = append(nodes, ref(i+1))
		}
	}
	return nodes
}

// roots returns the top-level nodes of the chosen scene.
func (r *reader) roots() ([]ref, error) {
	if len(r.doc.Scenes) == 0 && r.in.Scene == "" {
		return r.parentless(), nil
	}
	def, err := r.chooseScene()
	if err != nil {
		return nil, err
	}
	listed := make([]bool, len(r.doc.Nodes))
	var roots []ref
	for _, n := range def.Nodes {
		if _, err := find(r.doc.Nodes, n, "node"); err != nil {
			return nil, fmt.Errorf("the scene's nodes: %w", err)
		}
		if !listed[n.index()] {
			listed[n.index()], roots = true, append(roots, n)
		}
	}
	// Some exporters list every node in the scene, children too.
	return slices.DeleteFunc(roots, func(n ref) bool {
		for n = r.parents[n.index()]; n.given() && !listed[n.index()]; {
			n = r.parents[n.index()]
		}
		return n.given()
	}), nil
}

func (r *reader) chooseScene() (*sceneDef, error) {
	scenes, choice := r.doc.Scenes, r.in.Scene
	if choice == "" {
		return find(scenes, max(r.doc.Scene, 1), "scene")
	}
	if i := slices.IndexFunc(scenes, func(s sceneDef) bool { return s.Name == choice }); i >= 0 {
		return &scenes[i], nil
	}
	if i, err := strconv.Atoi(choice); err == nil && i >= 0 && i < len(scenes) {
		return &scenes[i], nil
	}
	var names []string
	for i, s := range scenes[:min(len(scenes), 10)] {
		names = append(names, label("scene", ref(i+1), s.Name))
	}
	return nil, fmt.Errorf("there is no scene %s among its %d: %s",
		draft.Quote(choice), len(scenes), strings.Join(names, ", "))
}

// label names an item in a message.
func label(noun string, at ref, name string) string {
	if name == "" {
		return fmt.Sprintf("%s %v", noun, at)
	}
	return fmt.Sprintf("%s %v %s", noun, at, draft.Quote(name))
}

func (r *reader) nodeLabel(n ref) string { return label("node", n, r.doc.Nodes[n.index()].Name) }
