package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/renderer"
)

// A label spells a key as the user wrote it: in a file, or as a flag.
type label func(key string) string

// A draft is a query that is being filled in, key by key.
type draft struct {
	query query
	label label
	given []string // the keys so far
}

// set reads the input of a key. Keys that are not among keys are ignored.
func (d *draft) set(keys []key, name string, in input) error {
	i := slices.IndexFunc(keys, func(k key) bool { return k.name == name })
	if i < 0 {
		return nil
	}
	d.given = append(d.given, name)
	if err := keys[i].set(&d.query, in); err != nil {
		return fmt.Errorf("%s %w", d.label(name), err)
	}
	return nil
}

func (d *draft) setMembers(keys []key, members []member) error {
	for _, m := range members {
		if err := d.set(keys, m.key, m.value); err != nil {
			return err
		}
	}
	return nil
}

// check returns an error unless the keys make one whole query.
func (d *draft) check() error {
	var regions []string
	for _, k := range regionKeys {
		if slices.Contains(d.given, k.name) {
			regions = append(regions, k.name)
		}
	}
	hasFrom := slices.Contains(d.given, "from")
	switch {
	case len(regions) > 1:
		return fmt.Errorf("%s conflicts with %s: a query has one region", d.label(regions[0]), d.label(regions[1]))
	case d.query.Region.Shape == 0:
		return fmt.Errorf(`has no region: give one of "%s"`, strings.Join(names(regionKeys), `", "`))
	case slices.Contains(d.query.Snap, renderer.SnapPerpendicular) && !hasFrom:
		return fmt.Errorf("a perpendicular needs %s, the point to drop it from", d.label("from"))
	case d.query.Snap == nil && hasFrom:
		return fmt.Errorf("%s needs %s", d.label("from"), d.label("snap"))
	}
	return d.relabel(pick.CheckTyped(&d.query.Query))
}

// relabel puts the names of keys in place of Go's, in an error of package pick.
func (d *draft) relabel(err error) error {
	fault, ok := errors.AsType[*pick.Fault](err)
	if !ok {
		return err
	}
	return errors.New(fault.Spell(func(field string) string {
		if field == "NearestPair" && d.query.Region.Shape == renderer.ShapeNearestPair {
			field = "Pairs" // one key asks for both
		}
		for _, k := range allKeys {
			if k.field == field {
				return d.label(k.name)
			}
		}
		return ""
	}))
}
