package query_test

import (
	"fmt"
	"log"

	"github.com/vkpick/vkpick/scene/query"
)

func Example() {
	b := query.NewBuilder[string](query.Filter{AllOf: query.TypeFace | query.TypeEdge})
	object := func(name string, distance float64, types ...query.Type) {
		b.Begin()
		for _, t := range types {
			b.Add(query.Result[string]{Type: t, Range: query.Range{Start: distance, End: distance}, Value: name})
		}
		if err := b.End(); err != nil {
			log.Fatal(err)
		}
	}
	object("far", 9, query.TypeFace, query.TypeEdge)
	object("face alone", 1, query.TypeFace)
	object("near", 4, query.TypeEdge, query.TypeFace)

	results, err := b.Results()
	if err != nil {
		log.Fatal(err)
	}
	for _, group := range results {
		fmt.Println(group.Members[0].Value, group.Range)
	}
	// Output:
	// near {4 4}
	// far {9 9}
}
