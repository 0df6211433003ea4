package stage

// A ViewPinner lets package renderer hold the view of a display list still during a pick. The display embeds it,
// which adds nothing to the display's API.
type ViewPinner struct {
	pin func(v View, pick func() error) error
}

// NewViewPinner wraps the function that [PinView] calls.
func NewViewPinner(pin func(v View, pick func() error) error) ViewPinner { return ViewPinner{pin} }

func (p *ViewPinner) viewPinner() *ViewPinner { return p }

// PinView runs pick while the display that embeds a ViewPinner is shown for the view v.
func PinView(display interface{ viewPinner() *ViewPinner }, v View, pick func() error) error {
	return display.viewPinner().pin(v, pick)
}
