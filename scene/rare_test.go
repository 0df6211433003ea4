package scene

import (
	"fmt"
	"os"
	"reflect"
	"testing"

	"github.com/vkpick/vkpick/internal/model/stage"
)

// TestMain fails if any test has written to the fields that all plain nodes share.
func TestMain(m *testing.M) {
	m.Run()
	for _, shared := range []any{&plainNode, &plainOccurrence, stage.NothingRare} {
		if !reflect.ValueOf(shared).Elem().IsZero() {
			fmt.Printf("the shared %T has been written to: %+v\n", shared, shared)
			os.Exit(1)
		}
	}
}
