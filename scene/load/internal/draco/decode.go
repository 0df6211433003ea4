package draco

import (
	"errors"
	"fmt"
	"math"
)

// ErrBudget means that a stream needs more memory than Options.Budget.
var ErrBudget = errors.New("its Draco data needs more memory than it may have")

var errDamaged = errors.New("its Draco data is damaged or cut short")

// An unsupported is the error for a stream that may be sound, and names what is not read.
type unsupported string

func (u unsupported) Unwrap() error { return errors.ErrUnsupported }
func (u unsupported) Error() string {
	return "its Draco data uses " + string(u) + ", which is not read: export the model again, or without compression"
}

// Options adjust a decoding.
type Options struct {
	// Budget bounds the bytes that are allocated, working memory included, and so the time too.
	Budget int64
	// Skip tells whether the attribute with an ID is not wanted. Nil skips none.
	Skip func(id uint32) bool
}

// A Mesh is a decoded stream.
type Mesh struct {
	Points     int
	Cloud      bool     // it was encoded as a point cloud
	Indices    []uint32 // three points for each triangle
	Attributes []Attribute
	Spent      int64 // of the budget
}

// maxFaces keeps the number of every corner within 31 bits.
const maxFaces = math.MaxInt32 / 3

// A decoder holds the state of one stream.
type decoder struct {
	cursor
	Options
	mesh Mesh

	// These are empty unless the connectivity is Edgebreaker.
	surface      *cornerTable
	seamed       []*cornerTable // the surface as each attribute's seams cut it
	cuts         []*cornerTable // those of seamed that are not the surface, without repeats in a row
	pointCorners []uint32       // a corner of each point
	orders       map[traversal]*order
}

// Decode decodes a stream. The mesh shares no memory with data.
func Decode(data []byte, opts Options) (*Mesh, error) {
	d := &decoder{cursor: cursor{rest: data}, Options: opts}
	for _, step := range []func() error{d.readConnectivity, d.readAttributes} {
		err := step()
		if d.failed {
			return nil, errDamaged // whatever else was made of the missing bytes
		}
		if err != nil {
			return nil, err
		}
	}
	return new(d.mesh), nil
}

// spend accounts for count items of a size in bytes, before they are allocated.
func (d *decoder) spend(count, size int) error {
	bytes := int64(count) * int64(size)
	if bytes > min(d.Budget-d.mesh.Spent, math.MaxInt) {
		return ErrBudget
	}
	d.mesh.Spent += bytes
	return nil
}

// readConnectivity reads the header, and then what it announces.
func (d *decoder) readConnectivity() error {
	const (
		pointCloud, triangleMesh = 0, 1
		sequential, edgebreaker  = 0, 1
		hasMetadata              = 0x8000
	)
	if err := d.spend(len(d.rest), 1); err != nil { // for the time to read it
		return err
	}
	if string(d.take(5)) != "DRACO" {
		return errors.New(`its Draco data does not start with "DRACO"`)
	}
	major, minor, geometry, method, flags := d.byte(), d.byte(), d.byte(), d.byte(), d.littleEndian(2)
	d.mesh.Cloud = geometry == pointCloud
	// Version 2.3 changed only the k-d trees of point clouds.
	if major != 2 || minor != 2 && (minor != 3 || !d.mesh.Cloud) {
		return unsupported(fmt.Sprintf("version %d.%d of the bitstream in place of glTF's 2.2", major, minor))
	}
	if flags&hasMetadata != 0 {
		d.skipMetadata()
	}
	switch {
	case geometry == triangleMesh && method == sequential:
		return d.readSequential()
	case geometry == triangleMesh && method == edgebreaker:
		return d.readEdgebreaker()
	case geometry == pointCloud && method == sequential:
		d.mesh.Points = d.bounded(uint64(d.littleEndian(4)), math.MaxInt32)
		return nil
	case geometry == pointCloud:
		return unsupported("a k-d tree of points")
	}
	return errDamaged
}

// skipMetadata passes a tree of records for each of some attributes, and one for the whole mesh.
func (d *decoder) skipMetadata() {
	for range d.count(len(d.rest)) {
		d.varint() // the attribute's ID
		d.skipRecords()
	}
	d.skipRecords()
}

// skipRecords passes a record of names and values, and the named records below it.
func (d *decoder) skipRecords() {
	skipName := func() { d.take(int(d.byte())) }
	for pending := 0; ; pending-- {
		for range d.count(len(d.rest)) {
			skipName()
			d.block()
		}
		pending += d.count(len(d.rest) - pending)
		if pending == 0 || d.failed {
			return
		}
		skipName()
	}
}
