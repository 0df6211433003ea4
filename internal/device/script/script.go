package script

import (
	"image"
	"path"
	"unsafe"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A Script is the commands of one query, and the words that the host gives them. Each command
// sees what those before it have written. A script keeps its memory from one query to the next.
type Script struct {
	// Input starts with the View block. Steps append to it, and Given returns the range of what they appended.
	Input []uint32
	// Barriers counts the pipeline barriers that have been recorded for it.
	Barriers int

	commands    []command
	moves       []move
	uploads     []upload
	staged      int // words of uploads
	sizes       [stores]int
	phase       Phase
	targetSizes [formats]image.Point // zero for the formats that no pass has
	sampled     Format               // of the attachment that dispatches read as their image, if samples is set
	samples     bool
	engineImage vk.DescriptorImageInfo
	canvas      Canvas
	exportSize  image.Point
	readsEngine bool // it reads what the engine may have just written
	nextCost    int  // what Spend has added for the next command
	parts
}

// A Call is a shader with its buffers and push constants.
type Call struct {
	Program
	// Buffers are bindings 1 to 4 of set 0. Unless they are the engine's, they are also texel buffers at
	// bindings 5 to 8.
	Buffers [4]Range
	Push    Push
}

// pushWords is the size of the push constants: the 128 bytes that every device has.
const pushWords = 32

// Push is the push constants of a call.
type Push [pushWords]uint32

// PushOf copies a struct of 32-bit numbers.
func PushOf[T comparable](constants *T) (p Push) {
	copy(p[:], unsafe.Slice((*uint32)(unsafe.Pointer(constants)), unsafe.Sizeof(*constants)/4))
	return p
}

type opcode uint8

const (
	fill opcode = iota
	copyWords
	dispatch
	beginPass
	draw
	clearDepth
	endPass
	beginBlend
	blend
	export
	opcodes
)

type command struct {
	opcode opcode
	phase  Phase
	Call          // a fill or copy writes Buffers[0], and a copy reads Buffers[1]
	size   [2]int // workgroups, vertices, the word of a fill, or an export and its row length
	args   Range  // indirect arguments, which replace size
	pass   Pass
	cost   int // 0 within a render pass, where no submission can end

	pipeline vk.Pipeline
	set      vk.DescriptorSet
}

// A Pass is one run of the ID render pass.
type Pass struct {
	Format Format
	Tile   image.Rectangle // the pixels that the attachments hold
	Area   image.Rectangle // the part of the tile that is drawn
	Frame  image.Rectangle // the pixels that the viewport spans
	Keep   bool            // start with what the last pass left

	// Plane, unless empty, holds the tile's pixels in rows of RowLength, and the pass draws over it. With Loads its Area
	// is copied to the ID attachment before, and with Stores it is copied back after. Without a plane, later dispatches
	// read the attachment as their image.
	Plane         Range
	RowLength     int
	Loads, Stores bool
}

// An upload is words on their way to memory that the host cannot write.
type upload struct {
	to    *gpu.Buffer
	at    int
	words []uint32
}

// A move is a copy of all of one buffer to the start of another.
type move struct{ to, from *gpu.Buffer }

// Reset empties the script, and lets go of its buffers.
func (s *Script) Reset() {
	clear(s.commands)
	clear(s.uploads)
	*s = Script{Input: s.Input[:0], commands: s.commands[:0], uploads: s.uploads[:0]}
	s.sizes[answer] = 1 // the stamp
}

// Empty reports whether there is nothing for the device to do.
func (s *Script) Empty() bool { return len(s.commands) == 0 }

// HasUploads reports whether any words wait to be copied to the device.
func (s *Script) HasUploads() bool { return len(s.uploads)+len(s.moves) > 0 }

// drawsFirst reports whether the script has an ID render pass before any dispatch.
func (s *Script) drawsFirst() bool {
	for i := range s.commands {
		if op := s.commands[i].opcode; op == beginPass || op == dispatch {
			return op == beginPass
		}
	}
	return false
}

// Names returns the shader of each draw and dispatch.
func (s *Script) Names() (names []string) {
	for i := range s.commands {
		if c := &s.commands[i]; c.Shader != "" {
			names = append(names, path.Base(c.Shader))
		}
	}
	return names
}

// Align pads the input to Alignment, and returns its length: the word at which the next binding starts.
func (s *Script) Align() int {
	s.Input = Pad(s.Input, Alignment)
	return len(s.Input)
}

// Given returns the range of the input from word from to its end.
func (s *Script) Given(from int) Range {
	return Range{At: from, Words: len(s.Input) - from, store: input}
}

// Answer reserves words that the host will read.
func (s *Script) Answer(words int) Range {
	r := Range{At: AlignUp(s.sizes[answer], Alignment), Words: words, store: answer}
	s.sizes[answer] = r.End()
	return r
}

// Scratch reserves words that only the device uses, as a storage buffer. They start with any contents. In a script
// that runs in parts, all must be reserved before the first has run.
func (s *Script) Scratch(words int) Range {
	r := Range{At: AlignUp(s.sizes[spare], Alignment), Words: words, store: spare, asStorage: true}
	s.sizes[spare] = r.End()
	return r
}

// AnswerWords returns how many words have been reserved for the host to read.
func (s *Script) AnswerWords() int { return s.sizes[answer] }

// Upload queues a copy of words to word at of a buffer, made before any command runs. The script keeps the
// slice until Reset.
func (s *Script) Upload(to *gpu.Buffer, at int, words []uint32) {
	s.uploads = append(s.uploads, upload{to, at, words})
	s.staged += len(words)
}

// Move queues a copy of all of one buffer to the start of another, made before the uploads.
func (s *Script) Move(to, from *gpu.Buffer) { s.moves = append(s.moves, move{to, from}) }

// Enter books the time of the following commands to a phase.
func (s *Script) Enter(p Phase) { s.phase = p }

// SetTarget asks for attachments of a format, of at least some size.
func (s *Script) SetTarget(f Format, size image.Point) {
	s.targetSizes[f] = join(s.targetSizes[f], size)
}

// SetImage makes dispatches read an image of the engine's.
func (s *Script) SetImage(view vk.ImageView, layout vk.ImageLayout) {
	s.engineImage = vk.DescriptorImageInfo{ImageView: view, ImageLayout: layout}
	s.readsEngine = true
}

func (s *Script) add(op opcode, call *Call, cost int) *command {
	s.commands = append(s.commands, command{})
	c := &s.commands[len(s.commands)-1]
	c.opcode, c.phase, c.cost = op, s.phase, cost+s.nextCost
	s.nextCost = 0
	if call == nil {
		return c
	}
	c.Call = *call
	for i := range c.Buffers {
		r := &c.Buffers[i]
		if r.store == work || r.store == plane {
			s.sizes[r.store] = max(s.sizes[r.store], r.End())
		}
		s.readsEngine = s.readsEngine || r.borrowed != 0
	}
	return c
}

// Fill sets every word of a range.
func (s *Script) Fill(r Range, word uint32) {
	s.add(fill, &Call{Buffers: [4]Range{r}}, r.Words).size[0] = int(word)
}

// Copy copies a range to the start of another.
func (s *Script) Copy(to, from Range) {
	s.add(copyWords, &Call{Buffers: [4]Range{to, from}}, from.Words)
}

// Dispatch runs a compute shader on x by y workgroups.
func (s *Script) Dispatch(call *Call, x, y int) {
	s.add(dispatch, call, x*y*groupCost).size = [2]int{x, y}
}

// DispatchIndirect is Dispatch with the three counts in a range.
func (s *Script) DispatchIndirect(call *Call, args Range) {
	s.add(dispatch, call, groupCost).args = args
}

// BeginPass starts a render pass, in which only draws and ClearDepth may stand.
func (s *Script) BeginPass(p Pass) {
	s.SetTarget(p.Format, p.Tile.Size())
	if p.Plane.Words == 0 {
		s.sampled, s.samples = p.Format, true
	}
	s.add(beginPass, &Call{Buffers: [4]Range{p.Plane}}, p.Tile.Dx()*p.Tile.Dy()).pass = p
}

// Draw draws a list of triangles.
func (s *Script) Draw(call *Call, vertices int) { s.add(draw, call, 0).size[0] = vertices }

// DrawIndirect is Draw with a VkDrawIndirectCommand in a range.
func (s *Script) DrawIndirect(call *Call, args Range) { s.add(draw, call, 0).args = args }

// ClearDepth clears the depth attachment, so that later draws cover all earlier ones.
func (s *Script) ClearDepth() { s.add(clearDepth, nil, 0) }

// EndPass ends the render pass.
func (s *Script) EndPass() { s.add(endPass, nil, 0) }
