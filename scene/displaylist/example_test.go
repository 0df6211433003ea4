package displaylist_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/displaylist"
)

func Example() {
	const harbour, boat = 1, 2
	var network displaylist.Network
	network.Segment(harbour).SetName("harbour")
	network.Segment(boat).SetName("boat")
	err := errors.Join(
		network.Segment(boat).Append(displaylist.Primitive("hull", tile), displaylist.Label(7), displaylist.Primitive("mast", tile)),
		network.Segment(harbour).Append(displaylist.Call(boat), displaylist.Concat(mgl64.Translate3D(3, 0, 0)), displaylist.Call(boat)),
	)
	if err != nil {
		log.Fatal(err)
	}

	s := scene.New()
	display, err := network.Show(s, harbour)
	if err != nil {
		log.Fatal(err)
	}
	objects, err := s.AppendObjects(nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, o := range objects {
		fmt.Println(o.Path, display.Rows(o.Path))
	}
	// Output:
	// /harbour/boat/hull [(1,0,1) (2,0,1)]
	// /harbour/boat/mast [(1,0,1) (2,7,1)]
	// /harbour/boat[1]/hull [(1,0,3) (2,0,1)]
	// /harbour/boat[1]/mast [(1,0,3) (2,7,1)]
}
