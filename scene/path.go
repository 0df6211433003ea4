package scene

import (
	"fmt"

	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Path names one occurrence of a node, or one instance of that occurrence. It is a small
// value that can be compared and used as a map key; renaming a node gives new paths to it and
// to all below it. A path outlives its occurrence, and never comes to mean another.
// The zero Path names nothing.
type Path stage.Ref

// A step is the last component of a path, linked to the one before it. It never changes.
type step struct {
	parent         *step
	occurrence     *occurrence
	name           string
	ordinal, depth uint32
}

func (s *step) Removed() bool { return !s.occurrence.present() }

func (s *step) Occurrence() stage.Occurrence { return s.occurrence }

func (s *step) path(instance int) Path { return Path(stage.NewRef(s, instance)) }

func (p Path) step() *step {
	s, _ := stage.Ref(p).Tag().(*step)
	return s
}

// Node returns the node at the end of the path.
func (p Path) Node() *Node {
	if s := p.step(); s != nil {
		return s.occurrence.node
	}
	return nil
}

// Name returns the name that the node had when the path was taken.
func (p Path) Name() string {
	if s := p.step(); s != nil {
		return s.name
	}
	return ""
}

// Instance returns which of [Spec.Instances] the path names, if it names one.
func (p Path) Instance() (int, bool) {
	i := stage.Ref(p).Instance()
	return max(i, 0), i >= 0
}

// Parent returns the path one level up: the whole occurrence of an instance, or else the
// occurrence's parent. The root has none.
func (p Path) Parent() (Path, bool) {
	s := p.step()
	if _, ok := p.Instance(); ok {
		return s.path(-1), true
	}
	if s == nil || s.parent == nil {
		return Path{}, false
	}
	return s.parent.path(-1), true
}

// Contains reports whether q is p or lies below it, whatever has been renamed.
func (p Path) Contains(q Path) bool {
	top, s := p.step(), q.step()
	if top == nil || s == nil {
		return false
	}
	if i := stage.Ref(p).Instance(); i >= 0 {
		return top.occurrence == s.occurrence && i == stage.Ref(q).Instance()
	}
	for s.depth > top.depth {
		s = s.parent
	}
	return s.occurrence == top.occurrence
}

// Removed reports whether the occurrence has left the scene, or is withdrawn from it.
func (p Path) Removed() bool { return p.step() == nil || p.step().Removed() }

// locked runs f on a live occurrence under the scene's lock.
func (p Path) locked(f func(o *occurrence, instance int) error) error {
	if p.step() == nil {
		return fmt.Errorf("the zero Path: %w", ErrNotFound)
	}
	o, instance := p.step().occurrence, stage.Ref(p).Instance()
	o.node.scene.stage().Lock()
	defer o.node.scene.stage().Unlock()
	var err error
	if p.Removed() {
		err = ErrRemoved
	} else if instance >= 0 {
		err = o.node.checkInstance(instance)
	}
	if err == nil {
		err = f(o, instance)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", p, err)
	}
	return nil
}

func (p Path) override(edit func(*stage.Override)) error {
	return p.locked(func(o *occurrence, instance int) error {
		if instance < 0 {
			edit(&o.own().override)
			o.refresh(subtree)
			return nil
		}
		v := o.placed.Overrides[instance]
		edit(&v)
		o.node.scene.stage().Override(o.placement(), instance, v)
		o.refresh(nodeOnly)
		return nil
	})
}

// SetHidden hides this occurrence or instance with all below it, or undoes that.
func (p Path) SetHidden(hidden bool) error {
	return p.override(func(o *stage.Override) { o.Hidden = hidden })
}

// SetMask replaces [Spec.Mask] for this occurrence or instance. Zero undoes that.
func (p Path) SetMask(mask uint64) error {
	return p.override(func(o *stage.Override) { o.Mask = mask })
}

// SetKey replaces [Spec.Key] for this occurrence or instance.
func (p Path) SetKey(key uint64) error {
	return p.override(func(o *stage.Override) { o.Key, o.HasKey = key, true })
}

// currentOverride returns what is set on this occurrence or instance. The key falls back from the instance to the
// occurrence, and then to the node.
func (p Path) currentOverride() (v stage.Override, err error) {
	err = p.locked(func(o *occurrence, instance int) error {
		key := o.node.key
		v = o.override
		if instance >= 0 {
			v, key = o.placed.Overrides[instance], o.placed.Key
		}
		if !v.HasKey {
			v.Key = key
		}
		return nil
	})
	return v, err
}

// Hidden returns the value set by [Path.SetHidden]. An ancestor may hide the path too.
func (p Path) Hidden() (bool, error) {
	v, err := p.currentOverride()
	return v.Hidden, err
}

// Mask returns the value set by [Path.SetMask], or zero.
func (p Path) Mask() (uint64, error) {
	v, err := p.currentOverride()
	return v.Mask, err
}

// Key returns the key that hits on the path have.
func (p Path) Key() (uint64, error) {
	v, err := p.currentOverride()
	return v.Key, err
}
