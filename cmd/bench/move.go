package main

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// A mover moves the objects under the points, one after another: one step shifts an object by a tenth of its size, and
// the next puts it back.
type mover struct {
	targets []target
	steps   int
}

type target struct {
	node     *scene.Node
	instance int // or -1
	places   [2]mgl64.Mat4
}

func newMover(hits []pointHit) *mover {
	m := new(mover)
	for _, f := range hits {
		t := target{node: f.hit.Path.Node(), instance: -1}
		home := t.node.Transform()
		if i, ok := f.hit.Path.Instance(); ok {
			t.instance = i
			home, _ = t.node.Instance(i) // it has just been hit
		}
		box := f.hit.Mesh.Bounds()
		t.places = [2]mgl64.Mat4{home.Mul4(mgl64.Translate3D(box.Max.Sub(box.Min).Mul(0.1).Elem())), home}
		m.targets = append(m.targets, t)
	}
	return m
}

func (m *mover) move() error {
	t := &m.targets[m.steps/2%len(m.targets)]
	place := t.places[m.steps%2]
	m.steps++
	return t.put(place)
}

func (m *mover) atHome() bool { return m.steps%2 == 0 }

func (t *target) put(place mgl64.Mat4) error {
	if t.instance < 0 {
		return t.node.SetTransform(place)
	}
	return t.node.SetInstance(t.instance, place)
}

// shiftAll shifts every object.
func (m *mover) shiftAll() error { return m.putAll(0) }

// restore leaves the scene as it was at first.
func (m *mover) restore() error { return m.putAll(1) }

func (m *mover) putAll(place int) (err error) {
	for _, t := range m.targets {
		err = cmp.Or(err, t.put(t.places[place]))
	}
	return err
}

func moveTrial(s *subject) (*trial, error) {
	hits, err := s.pointHits()
	if err != nil {
		return nil, err
	}
	t := s.queryTrial(s.points...)
	mover, pick := newMover(hits), t.step
	t.mover, t.step = mover, func(i int) error {
		if err := mover.move(); err != nil {
			return err
		}
		return pick(i)
	}
	return t, nil
}
