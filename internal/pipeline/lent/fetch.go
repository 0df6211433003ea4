package lent

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

const (
	// recordWords and matrixWords are the sizes of a listed item, and of a matrix, in the answer of fetch.comp.
	recordWords, matrixWords = 13, 12
	// None marks a field that findings lack. It is also NOT_THERE in fetch.comp.
	None = math.MaxUint32
)

// The steps of fetch.comp.
const fetchList, fetchValues, fetchVertices = 0, 1, 2

// A fetcher is the part of a Pass that reads back what a query has found.
type fetcher struct {
	uses     []use
	table    script.Range // of the uses; empty unless the query fetches
	requests script.Range // of all sources
	ids      IDs

	parts    map[*geom.Part]*stage.Fetched
	matrices map[*geom.InstanceBuffer]*matrices
}

// IDs says how a query numbers primitives: see cull.Numbering.
type IDs struct {
	Top           uint64
	PrimitiveBits int
}

// A use says that some primitives of each object of a placement come from one source, or are placed by one.
type use struct {
	ordinal               uint64 // of the first object
	first, count, objects uint32
	primitives, instances *Source // either may be nil
}

// requests is where a source's items are asked for, and where they come back.
type requests struct {
	memory   script.Range // the marks, and then the requests
	capacity int          // of a list; 0 if there is a bit for each item

	list, bits, values, vertices script.Range            // in the answer
	record                       [recordWords - 1]uint32 // for keepInPlace
}

// Use says that the query may find count primitives of a placement's objects, from the number first on. They are those
// of a source, or their objects are its instances, or both.
func (p *Pass) Use(of *stage.State, first, count uint32, primitives, instances *Source) {
	u := use{of.First, first, count, uint32(max(of.Transforms.Len(), 1)), primitives, instances}
	if n := len(p.uses); n == 0 || p.uses[n-1] != u {
		p.uses = append(p.uses, u)
	}
	p.Reach(primitives)
	p.Reach(instances)
}

// HasLentCorners reports whether the query has reached primitives whose vertices only the device knows.
func (p *Pass) HasLentCorners() bool {
	return slices.ContainsFunc(p.reached, func(s *Source) bool { return s.Set != nil && s.Set.CornersLent() })
}

// Fetches reports whether ExpectFindings has been called.
func (p *Pass) Fetches() bool { return p != nil && p.table.Words > 0 }

// ExpectFindings readies the query to fetch. The passes will find at most some primitives, and those that each source
// has Tested. It follows Start.
func (p *Pass) ExpectFindings(ids IDs, most int) error {
	if len(p.uses) == 0 {
		return nil
	}
	if ids.Top>>ids.PrimitiveBits >= None {
		return fmt.Errorf("%d objects are too many beside the engine's buffers", ids.Top>>ids.PrimitiveBits)
	}
	p.ids = ids
	for _, s := range p.reached {
		p.makeRequests(s, most+s.Tested)
	}
	first, last := p.reached[0].requests.memory, p.reached[len(p.reached)-1].requests.memory
	p.requests = first.Part(0, last.End()-first.At)
	p.script.Fill(p.requests, 0)
	p.appendUses()
	return nil
}

// makeRequests chooses between a list and a bit for each item, by the size of their answers.
func (p *Pass) makeRequests(s *Source, most int) {
	words := script.Groups(s.Count, 32)
	if listed := 1 + recordWords*most; listed < s.valueWords()+s.vertexWords() && listed <= script.StorageWords(p.gpu) {
		s.requests.capacity = max(most, 1)
		words = 1 + s.requests.capacity
	}
	s.requests.memory = p.script.Scratch(2*s.markWords() + words)
}

// valueWords returns the size of an array of all the source's positions or matrices.
func (s *Source) valueWords() int {
	if s.Set == nil {
		return matrixWords * s.Count
	}
	return 3 * s.Set.Part.Buffer.Count
}

// vertexWords returns the size of an array of the vertices of each primitive, or 0 if the host knows those.
func (s *Source) vertexWords() int {
	if s.Set == nil || !s.Set.CornersLent() {
		return 0
	}
	return 3 * s.Count
}

// appendUses writes the table of want.comp.
func (p *Pass) appendUses() {
	slices.SortFunc(p.uses, func(a, b use) int {
		return cmp.Or(cmp.Compare(a.ordinal, b.ordinal), cmp.Compare(a.first, b.first))
	})
	p.uses = slices.Compact(p.uses)
	s := p.script
	at := s.Align()
	for _, u := range p.uses {
		s.Input = append(s.Input, uint32(u.ordinal), u.first, u.objects, u.count)
		for _, source := range [...]*Source{u.primitives, u.instances} {
			if source == nil {
				s.Input = append(s.Input, None, 0)
				continue
			}
			r := &source.requests
			s.Input = append(s.Input, uint32(r.memory.At-p.requests.At+2*source.markWords()), uint32(r.capacity))
		}
	}
	p.table = s.Given(at).AsStorage()
}

// Findings describes the records in which a pass has written IDs. All offsets are in words.
type Findings struct {
	Records script.Range
	Stride  int
	// Low and High are the words of the ID in a record. Masks, if there are any, have a bit for each primitive from
	// that ID on.
	Low, High uint32
	Masks     [2]uint32
	// Count holds the number of records at the word CountAt. If that is None, all are in use.
	Count   script.Range
	CountAt uint32
}

// NoMasks is the Masks of findings that each name one primitive.
var NoMasks = [2]uint32{None, None}

// Want asks for what a pass has just found, if the query fetches. The pass may be nil.
func (p *Pass) Want(f *Findings) {
	if !p.Fetches() {
		return
	}
	call := script.Call{
		Program: script.Program{Shader: "lent/want"},
		Buffers: [4]script.Range{p.requests, p.table, f.Count, f.Records},
		Push: script.Push{
			2: uint32(p.ids.Top), uint32(p.ids.Top >> 32), uint32(p.ids.PrimitiveBits), uint32(len(p.uses)),
			f.CountAt, uint32(f.Stride), f.Low, f.High, f.Masks[0], f.Masks[1],
		},
	}
	p.dispatch(&call, 0, f.Records.Words/f.Stride, 1)
}

// Fetch adds the commands that copy what has been asked of a source to the answer. Its table must be on the device.
func (p *Pass) Fetch(s *Source) {
	r, marks := &s.requests, 2*s.markWords()
	p.script.Enter(script.Reducing)
	if marks > 0 {
		p.script.Copy(r.memory, s.kept.Part(0, marks))
	}
	fetch := func(step uint32, words, threads, items int) script.Range {
		call := s.call("lent/fetch", step, script.Push{uint32(marks)})
		call.Buffers[0], call.Buffers[3] = r.memory, p.script.Answer(words)
		p.run(&call, threads, items)
		return call.Buffers[3]
	}
	if r.capacity > 0 {
		r.list = fetch(fetchList, 1+recordWords*r.capacity, r.capacity, 1)
		return
	}
	words := script.Groups(s.Count, 32)
	r.values = fetch(fetchValues, s.valueWords(), words, 32)
	if s.vertexWords() > 0 {
		r.vertices = fetch(fetchVertices, s.vertexWords(), words, 32)
	}
	r.bits = p.script.Answer(words)
	p.script.Copy(r.bits, r.memory.Part(marks, words))
}

// ReadFetched keeps what Fetch has copied, for Complete, and returns how many words it read.
func (p *Pass) ReadFetched(words []uint32) (read int, err error) {
	if !p.Fetches() {
		return 0, nil
	}
	p.parts, p.matrices = map[*geom.Part]*stage.Fetched{}, map[*geom.InstanceBuffer]*matrices{}
	// The sources of one set must come by rising number.
	slices.SortStableFunc(p.reached, func(a, b *Source) int { return a.First - b.First })
	for _, s := range p.reached {
		n, err := s.eachFetched(words, p.keeper(s))
		if err != nil {
			return read, err
		}
		read += n
	}
	return read, nil
}

// A keeper takes an item: its number within its source, and the words of a record that follow that.
type keeper func(number uint32, record []uint32)

func (p *Pass) keeper(s *Source) keeper {
	if s.Set == nil {
		m := new(matrices)
		p.matrices[s.Instances.Lent] = m
		return m.add
	}
	if p.parts[s.Set.Part] == nil {
		p.parts[s.Set.Part] = new(stage.Fetched)
	}
	to := p.parts[s.Set.Part].Of(s.Set)
	return func(number uint32, record []uint32) {
		corners := [3]mgl32.Vec3{vectorOf(record[3:]), vectorOf(record[6:]), vectorOf(record[9:])}
		to.Add(uint32(s.First)+number, [3]uint32(record), &corners)
	}
}

// eachFetched gives a keeper each item that is there, once and by rising number. It returns how many words it read.
func (s *Source) eachFetched(words []uint32, keep keeper) (read int, err error) {
	if s.requests.capacity > 0 {
		return s.eachListed(s.requests.list.Of(words), keep)
	}
	for i, word := range s.requests.bits.Of(words) {
		for ; word != 0; word &= word - 1 {
			number := 32*i + bits.TrailingZeros32(word)
			if number >= s.Count || !s.keepInPlace(words, number, keep) {
				return read, script.ErrGarbage
			}
			read += recordWords - 1
		}
	}
	return read + s.requests.bits.Words, nil
}

func (s *Source) eachListed(list []uint32, keep keeper) (read int, err error) {
	count := int(list[0])
	if count > s.requests.capacity {
		return 0, script.ErrGarbage
	}
	records := slices.Collect(slices.Chunk(list[1:][:recordWords*count], recordWords))
	slices.SortFunc(records, func(a, b []uint32) int { return cmp.Compare(a[0], b[0]) })
	for _, record := range slices.CompactFunc(records, func(a, b []uint32) bool { return a[0] == b[0] }) {
		if record[0] != None {
			keep(record[0], record[1:])
		}
	}
	return 1 + recordWords*count, nil
}

// keepInPlace keeps an item from the arrays of all, and reports whether its vertices are among them.
func (s *Source) keepInPlace(words []uint32, number int, keep keeper) bool {
	values, record := s.requests.values.Of(words), &s.requests.record
	if s.Set == nil {
		keep(uint32(number), values[matrixWords*number:][:matrixWords])
		return true
	}
	if s.Set.CornersLent() {
		copy(record[:3], s.requests.vertices.Of(words)[3*number:])
	} else {
		record[0], record[1], record[2] = s.Set.Corners(uint32(s.First + number))
	}
	for i, vertex := range record[:3] {
		if 3*int(vertex) >= len(values) {
			return false
		}
		copy(record[3+3*i:][:3], values[3*int(vertex):])
	}
	keep(uint32(number), record[:])
	return true
}

// matrices holds those of some instances, by rising number.
type matrices struct {
	numbers []uint32
	rows    [][matrixWords]uint32
}

func (m *matrices) add(number uint32, record []uint32) {
	m.numbers, m.rows = append(m.numbers, number), append(m.rows, [matrixWords]uint32(record))
}

// at returns the matrix of an instance, or zeros if it was not fetched.
func (m *matrices) at(instance int) (a spatial.Affine) {
	i, found := slices.BinarySearch(m.numbers, uint32(instance))
	for row := 0; row < len(a) && found; row++ {
		words := m.rows[i][4*row:]
		a[row] = spatial.RowOf(spatial.Widen(vectorOf(words)).Vec4(float64(math.Float32frombits(words[3]))))
	}
	return a
}

// Complete gives a record what ReadFetched has kept for it. It may be called from several goroutines.
func (p *Pass) Complete(r *stage.Record) {
	if r.Borrowed() {
		r.Fetched = p.parts[r.Set.Part]
	}
	if m := p.matrices[r.Unplaced]; m != nil {
		r.PlaceInstance(new(m.at(r.Ref.Instance())))
	}
}
