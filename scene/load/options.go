package load

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// Errors to test for with [errors.Is]. A sound file that needs what this package lacks, such as
// glTF 1.0, gives [errors.ErrUnsupported].
var (
	// ErrLimit means that the file passes one of the [Limits].
	ErrLimit = draft.ErrLimit
	// ErrOutside means that the model needs a file outside its folder.
	ErrOutside = errors.New("it lies outside the model's folder: move it there, or allow reading outside")
)

// Options adjust a load. The zero value works.
type Options struct {
	// GLTFScene chooses one of a glTF's scenes, by name or by number. Empty is the file's default.
	GLTFScene string
	// Parent takes the model's top-level nodes. Nil is the root of a new scene. A load that
	// fails adds nothing.
	Parent *scene.Node
	// AllowOutside lets a glTF name buffers and images outside its own folder, by path or
	// through a symbolic link.
	AllowOutside bool
	// BakeTextures samples a glTF's base colour textures into Part.Colors, for a viewer that
	// has no textures.
	BakeTextures bool
	// AlphaCutoff, from 0 to 1, gives blended materials holes where their alpha is below it, so that the
	// clear part of a leaf or a sprite takes no click. Zero makes none. It is also the
	// [scene.Material.AlphaCutoff] of splats, for which zero is 0.15: [NoAlphaCutoff] keeps them all.
	AlphaCutoff float64
	// PointRadius makes each point a ball of this radius in the world, allowing for the scales that its node and those
	// above it, Parent too, have when it is loaded. Zero leaves points as they are. It does not change splats.
	PointRadius float64
	// Identity names a key of glTF extras, such as "id". A node whose extras give it a string or a number is a group,
	// with that as its [scene.Spec.Identity].
	Identity string
	// Progress is told how many bytes have been read, on the calling goroutine. The total grows
	// as side files are opened. A load that succeeds ends with a call in which both are equal.
	Progress func(done, total int64)
	Limits   Limits
}

// NoAlphaCutoff is the [Options.AlphaCutoff] that cuts nothing, not even the faintest splats.
const NoAlphaCutoff = math.SmallestNonzeroFloat32

// holeCutoff returns the cutoff of blended materials, or 0 if they are to have no holes.
func (o *Options) holeCutoff() float64 {
	if o.AlphaCutoff == NoAlphaCutoff {
		return 0
	}
	return o.AlphaCutoff
}

func (o *Options) check() error {
	switch {
	case !(o.AlphaCutoff >= 0 && o.AlphaCutoff <= 1):
		return fmt.Errorf("the AlphaCutoff is %g, and must be from 0 to 1", o.AlphaCutoff)
	case !(o.PointRadius >= 0 && o.PointRadius <= spatial.MaxCoordinate):
		return fmt.Errorf("the PointRadius is %g, and must be from 0 to %g", o.PointRadius, spatial.MaxCoordinate)
	}
	return nil
}

// Limits bound what a file can make a load spend. A zero field takes its default.
type Limits struct {
	// FileBytes bounds the size of a model with its side files. The default is 64 GiB.
	FileBytes int64
	// Expansion bounds the geometry of a glTF or an SPZ, once decompressed, posed and copied, as a multiple of
	// the size of its files, which counts as at least 1 MiB. The default is 256.
	Expansion int
	// Nodes bounds the nodes. The default is 10,000,000.
	Nodes int
	// Depth bounds the levels of the hierarchy. The default is 10,000.
	Depth int
	// LineBytes bounds one line of an OBJ, STL or PLY. The default is 64 MiB.
	LineBytes int
	// Texels bounds one image; a larger one is left out with a warning. The default is 16,384².
	Texels int
}

func (l Limits) orDefaults() (draft.Limits, error) {
	if l.FileBytes < 0 || min(l.Expansion, l.Nodes, l.Depth, l.LineBytes, l.Texels) < 0 {
		return draft.Limits{}, fmt.Errorf("a limit is negative in %+v: zero is the default", l)
	}
	return draft.Limits{
		FileBytes: cmp.Or(l.FileBytes, 64<<30),
		Expansion: cmp.Or(l.Expansion, 256),
		Nodes:     cmp.Or(l.Nodes, 10_000_000),
		Depth:     cmp.Or(l.Depth, 10_000),
		LineBytes: cmp.Or(l.LineBytes, 64<<20),
		Texels:    cmp.Or(l.Texels, 1<<28),
	}, nil
}
