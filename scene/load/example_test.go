package load_test

import (
	"fmt"
	"testing/fstest"

	"github.com/vkpick/vkpick/scene/load"
)

func ExampleFS() {
	files := fstest.MapFS{"table.obj": {Data: []byte(`
o table
g top
v 0 0 0
v 2 0 0
v 2 1 0
v 0 1 0
f 1 2 3 4
`)}}
	model, err := load.FS(files, "table.obj", load.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	top := model.Nodes[0].Children()[0]
	fmt.Println(top.Paths()[0], "has", model.Triangles, "triangles")
	// Output: /table/top has 2 triangles
}
