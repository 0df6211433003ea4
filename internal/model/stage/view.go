package stage

import "github.com/vkpick/vkpick/internal/model/spatial"

// A View is the inside of a scene.View.
type View struct{ lens *spatial.Lens }

// NewView wraps a lens, which must not change afterwards.
func NewView(lens *spatial.Lens) View { return View{lens} }

// Lens returns the lens, or nil for the zero View.
func (v View) Lens() *spatial.Lens { return v.lens }
