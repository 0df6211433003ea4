package scene

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene/control"
)

// A Drive has a control link drive the normal of one face of a node's mesh. The stored vector
// is the face's entry in [Part.Normals].
type Drive struct {
	Part, Face int
	Link       *control.Link
}

func checkDrives(drives []Drive, m *Mesh) error {
	for i, d := range drives {
		switch {
		case d.Link == nil:
			return fmt.Errorf("drive %d has no Link", i)
		case d.Part < 0 || d.Part >= len(m.parts()):
			return fmt.Errorf("drive %d: %s", i, outOfRange("part", d.Part, len(m.parts())))
		case d.Face < 0 || d.Face >= len(m.parts()[d.Part].Normals):
			return fmt.Errorf("drive %d: %s", i, outOfRange("normal", d.Face, len(m.parts()[d.Part].Normals)))
		}
	}
	return nil
}

// controls holds a node's light and drives. An edit replaces it whole; only last changes in place.
type controls struct {
	light     *Light
	drives    []Drive
	timed     bool
	variables []string
	last      drivenMesh // occurrences that come to the same normals share a mesh
}

// A drivenMesh is a node's mesh with the current normal of each drive.
type drivenMesh struct {
	normals []mgl32.Vec3
	mesh    *Mesh
}

// newControls returns nil if there is nothing to control.
func newControls(light *Light, drives []Drive, m *Mesh) (*controls, error) {
	if light == nil && len(drives) == 0 {
		return nil, nil
	}
	c := &controls{drives: cloneOrNil(drives)}
	err := checkDrives(drives, m)
	if light != nil {
		c.light = new(*light)
		err = errors.Join(err, light.check())
		c.addInputs(light.Link)
	}
	for _, d := range drives {
		c.addInputs(d.Link)
	}
	slices.Sort(c.variables)
	c.variables = slices.Compact(c.variables)
	return c, err
}

func (c *controls) addInputs(l *control.Link) {
	timed, variables := l.Reads()
	c.timed = c.timed || timed
	c.variables = append(c.variables, variables...)
}

// lightAndDrives returns the light and the drives, which belong to c.
func (c *controls) lightAndDrives() (*Light, []Drive) {
	if c == nil {
		return nil, nil
	}
	return c.light, c.drives
}

// SetLight changes [Spec.Light].
func (n *Node) SetLight(light *Light) error {
	return n.locked(func() error {
		_, drives := n.controls.lightAndDrives()
		return n.setControls(light, drives, n.mesh)
	})
}

// SetDrives changes [Spec.Drives].
func (n *Node) SetDrives(drives []Drive) error {
	return n.locked(func() error {
		light, _ := n.controls.lightAndDrives()
		return n.setControls(light, drives, n.mesh)
	})
}

// setControls sets the light, the drives and the mesh together, as each is checked against the others.
func (n *Node) setControls(light *Light, drives []Drive, m *Mesh) error {
	if n.custom != nil && m != nil {
		return errCustomMesh
	}
	if n.rigging != nil {
		if err := checkJoints(m, n.rigging.joints); err != nil {
			return err
		}
	}
	c, err := newControls(light, drives, m)
	if err != nil {
		return err
	}
	scope := subtreeIf(n.controls != nil || c != nil)
	n.mesh = m
	if n.controls != c {
		n.own().controls = c
	}
	for o := range n.occurrences {
		o.stopDriver()
		o.startDriver()
		o.refresh(scope)
	}
	return nil
}

// A driver holds the last good values of one occurrence's driven vectors.
type driver struct {
	*controls
	occurrence *occurrence
	aim        spatial.Affine // from the light's frame to the node's space
	driven     drivenMesh
	env        control.Env // as last evaluated
	dirty      bool        // every link must be evaluated, as while the driver is in the backlog
	inTimed    int         // its index in Scene.timed
}

func (o *occurrence) startDriver() {
	n := o.node
	if n.controls == nil {
		return
	}
	s := n.scene
	d := &driver{
		controls: n.controls, occurrence: o, aim: spatial.Identity(), driven: drivenMesh{mesh: n.mesh},
		dirty: true, inTimed: len(s.timed),
	}
	if d.light != nil {
		d.aim = d.light.frame(spatial.Unit(d.light.Direction))
	}
	for _, drive := range d.drives {
		d.driven.normals = append(d.driven.normals, n.mesh.parts()[drive.Part].Normals[drive.Face])
	}
	if d.timed {
		s.timed = append(s.timed, d)
	}
	o.own().driver = d
	// An error is left for the next query, as the variables of a new occurrence cannot have been bound yet.
	if d.compute() != nil {
		d.dirty = true
		s.backlog.drivers = append(s.backlog.drivers, d)
		s.markPending()
	}
}

func (o *occurrence) stopDriver() {
	d, s := o.driver, o.node.scene
	if d == nil {
		return
	}
	if d.timed {
		s.timed = swapRemove(s.timed, d, func(d *driver) *int { return &d.inTimed })
	}
	d.dirty, o.own().driver = false, nil
}

// bindings returns the values of the variables that the links read.
func (d *driver) bindings() map[string]float64 {
	if len(d.variables) == 0 {
		return nil
	}
	values := map[string]float64{}
	for _, name := range d.variables {
		for o := d.occurrence; o != nil; o = o.parent {
			if x, ok := o.variables[name]; ok {
				values[name] = x
				break
			}
		}
	}
	return values
}

// compute evaluates the links whose inputs have changed. A vector whose link fails keeps its value.
func (d *driver) compute() error {
	n := d.occurrence.node
	before := d.env
	d.env = control.Env{Time: n.scene.time, Variables: d.bindings()}
	due := func(l *control.Link) bool { return d.dirty || inputsChanged(l, before, d.env) }
	var failed errorList
	if d.light != nil && due(d.light.Link) {
		direction, err := d.light.Link.Direction(d.light.Direction, d.env)
		failed.add(err)
		if err == nil {
			d.aim = d.light.frame(direction)
		}
	}
	normals := slices.Clone(d.driven.normals)
	for i, drive := range d.drives {
		if due(drive.Link) {
			v, err := drive.Link.Direction(spatial.Widen(n.mesh.parts()[drive.Part].Normals[drive.Face]), d.env)
			failed.add(err)
			if err == nil {
				normals[i] = mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])}
			}
		}
	}
	if !slices.Equal(normals, d.driven.normals) {
		d.driven = d.withNormals(n.mesh, normals)
	}
	d.dirty = false
	return failed.err()
}

// inputsChanged reports whether a link reads anything in which a and b differ.
func inputsChanged(l *control.Link, a, b control.Env) bool {
	timed, variables := l.Reads()
	return timed && a.Time != b.Time || slices.ContainsFunc(variables, func(name string) bool {
		x, was := a.Variables[name]
		y, is := b.Variables[name]
		return x != y || was != is
	})
}

func (c *controls) withNormals(m *Mesh, normals []mgl32.Vec3) drivenMesh {
	if slices.Equal(normals, c.last.normals) {
		return c.last
	}
	parts, changed := slices.Clone(m.parts()), map[int][]mgl32.Vec3{}
	for i, drive := range c.drives {
		if changed[drive.Part] == nil {
			changed[drive.Part] = slices.Clone(parts[drive.Part].Normals)
		}
		changed[drive.Part][drive.Face] = normals[i]
	}
	for i, list := range changed {
		parts[i] = parts[i].Turned(list)
	}
	c.last = drivenMesh{normals, (*Mesh)((*geom.Mesh)(m).With(parts))}
	return c.last
}

// evaluate computes the vectors, and refreshes the occurrence if they have changed.
func (d *driver) evaluate() error {
	aim, mesh := d.aim, d.driven.mesh
	err := d.compute()
	if aim != d.aim || mesh != d.driven.mesh {
		d.occurrence.refresh(subtreeIf(aim != d.aim))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.occurrence.step.path(-1), err)
	}
	return nil
}

// SetTime sets the simulation time, in seconds, and evaluates the links that read it. A vector
// whose link fails keeps its last good value; the time and all other vectors still change.
func (s *Scene) SetTime(seconds float64) error {
	if math.IsNaN(seconds) || math.IsInf(seconds, 0) {
		return fmt.Errorf("the time is %g: %w", seconds, control.ErrNotFinite)
	}
	var failed errorList
	s.withLock(func() {
		s.time = seconds
		for _, d := range s.timed {
			failed.add(d.evaluate())
		}
	})
	return failed.err()
}

// Bind gives values to variables for this occurrence and all below it, and evaluates the links
// there that read them, as [Scene.SetTime] does. The binding nearest a link wins.
func (p Path) Bind(variables map[string]float64) error {
	var failed errorList
	err := p.locked(func(o *occurrence, instance int) error {
		if instance >= 0 {
			return errors.New("instances share their variables: attach the node once for each set of values")
		}
		for name, x := range variables {
			if math.IsNaN(x) || math.IsInf(x, 0) {
				return fmt.Errorf("variable %q is %g: %w", name, x, control.ErrNotFinite)
			}
		}
		if o.variables == nil {
			o.own().variables = map[string]float64{}
		}
		maps.Copy(o.variables, variables)
		o.walk(func(below *occurrence) {
			if d := below.driver; d != nil && !maps.Equal(d.bindings(), d.env.Variables) {
				failed.add(d.evaluate())
			}
		})
		return nil
	})
	failed.add(err)
	return failed.err()
}
