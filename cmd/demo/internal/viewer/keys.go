package viewer

import (
	"unicode"

	"github.com/vkpick/vkpick/scene"
)

// The keys that quit, and that list all the others.
const (
	Escape Key = 0x1b
	Help   Key = '?'
)

// A Binding is a key and what it does.
type Binding struct {
	Key Key
	// Label names it in the guide.
	Label string
	// On, unless nil, reports whether what the key switches is on.
	On func(*Viewer) bool
	// Idle, unless nil, reports whether the key has nothing to do, and is left out of the guide.
	Idle func(*Viewer) bool

	do func(*Viewer)
}

// Bindings lists the keys in the order of the guide.
var Bindings = []Binding{
	targetKey('1', "object", scene.TargetDrawn),
	targetKey('2', "face", scene.TargetFace),
	targetKey('3', "edge", scene.TargetEdge),
	targetKey('4', "vertex", scene.TargetVertex),
	switchKey('5', "triangles", func(v *Viewer) *bool { return &v.Triangles }),
	switchKey('6', "feature IDs", func(v *Viewer) *bool { return &v.FeatureIDs }),
	idleUnless(func(v *Viewer) bool { return v.Model.grouped },
		switchKey('7', "members", func(v *Viewer) *bool { return &v.Members })),
	idleUnless(func(v *Viewer) bool { return v.Model.points },
		switchKey('8', "points", func(v *Viewer) *bool { return &v.Points })),
	switchKey('t', "through", func(v *Viewer) *bool { return &v.Through }),
	{Key: 'l', Label: "lasso", do: (*Viewer).switchLasso, On: func(v *Viewer) bool { return v.Lasso }},
	{Key: 'b', Label: "brush", do: (*Viewer).switchBrush, On: func(v *Viewer) bool { return v.Brush }},
	idleUnless((*Viewer).Paints, Binding{Key: '[', do: func(v *Viewer) { v.growBrush(-1) }}),
	idleUnless((*Viewer).Paints, Binding{Key: ']', Label: "its size", do: func(v *Viewer) { v.growBrush(1) }}),
	{Key: 'd', Label: "distance", do: (*Viewer).switchGap, On: func(v *Viewer) bool { return v.ShowsGap }},
	{Key: 'm', Label: "measure", do: (*Viewer).switchRuler, On: func(v *Viewer) bool { return v.Measuring }},
	{Key: 'x', Label: "section", do: (*Viewer).turnSection, On: func(v *Viewer) bool { return v.Section.On() }},
	{Key: ',', do: func(v *Viewer) { v.moveSection(-1) }},
	{Key: '.', Label: "move it", do: func(v *Viewer) { v.moveSection(1) }},
	switchKey('i', "IDs", func(v *Viewer) *bool { return &v.FalseColour }),
	{Key: 'u', Label: "up", do: (*Viewer).stepUp},
	{Key: 'f', Label: "frame", do: (*Viewer).frame},
	{Key: 'y', Label: "stand", do: (*Viewer).turnUp, Idle: func(v *Viewer) bool { return v.Model.Harbour != nil }},
	switchKey('g', "move", func(v *Viewer) *bool { return &v.Moves }),
	{Key: 'v', Label: "hide", do: (*Viewer).hide},
	{Key: 'o', Label: "isolate", do: (*Viewer).isolate, On: func(v *Viewer) bool { return v.Isolated }},
	{Key: 'z', Label: "undo", do: (*Viewer).undo},
	{Key: 'a', Label: "next clip", do: (*Viewer).nextClip, Idle: func(v *Viewer) bool { return !v.Model.animated() }},
	switchKey('p', "pause", func(v *Viewer) *bool { return &v.Paused }),
	switchKey('h', "panels", func(v *Viewer) *bool { return &v.Bare }),
	switchKey(Help, "help", func(v *Viewer) *bool { return &v.Help }),
	{Key: Escape, Label: "quit", do: func(v *Viewer) { v.Quit = true }},
}

func idleUnless(useful func(*Viewer) bool, b Binding) Binding {
	b.Idle = func(v *Viewer) bool { return !useful(v) }
	return b
}

func targetKey(key Key, label string, target scene.Target) Binding {
	return Binding{
		Key:   key,
		Label: label,
		On:    func(v *Viewer) bool { return v.Target == target },
		do:    func(v *Viewer) { v.Target = target },
	}
}

func switchKey(key Key, label string, mode func(*Viewer) *bool) Binding {
	return Binding{
		Key:   key,
		Label: label,
		On:    func(v *Viewer) bool { return *mode(v) },
		do:    func(v *Viewer) { *mode(v) = !*mode(v) },
	}
}

func (e Key) binding() *Binding {
	for i, b := range Bindings {
		if b.Key == Key(unicode.ToLower(rune(e))) {
			return &Bindings[i]
		}
	}
	return nil
}

func (e Key) apply(v *Viewer) {
	if b := e.binding(); b != nil {
		v.Notice = ""
		v.pointer.Forget()
		b.do(v)
		v.placeGizmo()
	}
}

// String returns what is written on the key.
func (e Key) String() string {
	if e == Escape {
		return "Esc"
	}
	return string(unicode.ToUpper(rune(e)))
}
