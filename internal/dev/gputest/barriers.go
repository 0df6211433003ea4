package gputest

import (
	"fmt"
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/vkpick/vkpick/internal/device/ffi"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A Command is one that was recorded, and that reads, writes or orders memory.
type Command struct {
	Name string
	// Uses is how it reads and writes, and Writes how it writes. A barrier has neither, but From and To.
	Uses, Writes, From, To gpu.Access

	// Buffers are those that a barrier names. It orders all memory if it names none.
	Buffers []vk.Buffer

	// Of a fill or copy.
	written, read extent
}

// An extent is some bytes of a buffer.
type extent struct {
	buffer   uintptr
	at, size uint64
}

func (e extent) meets(f extent) bool {
	return e.buffer == f.buffer && e.at < f.at+f.size && f.at < e.at+e.size
}

// A CommandLog keeps what is recorded, into whatever command buffer.
type CommandLog struct {
	mu       sync.Mutex
	commands []Command
}

// LogCommands starts a log.
func (s *Spy) LogCommands() *CommandLog {
	l := new(CommandLog)
	s.log.Store(l)
	return l
}

// Take returns the commands since the last Take.
func (l *CommandLog) Take() []Command {
	l.mu.Lock()
	defer l.mu.Unlock()
	taken := l.commands
	l.commands = nil
	return taken
}

func (l *CommandLog) note(c *ffi.Call) {
	if l == nil {
		return
	}
	args, command := c.Args(), Command{Name: c.Proc().Name}
	switch command.Name {
	case "vkCmdDispatchIndirect", "vkCmdDrawIndirect":
		command.Uses = gpu.Access{Stages: vk.PipelineStageDrawIndirectBit, Mask: vk.AccessIndirectCommandReadBit}
	}
	switch command.Name {
	case "vkCmdDispatch", "vkCmdDispatchIndirect":
		command.Uses, command.Writes = command.Uses.Or(gpu.ComputeRead), gpu.ComputeWrite
	case "vkCmdDraw", "vkCmdDrawIndirect": // what they write, the render pass's dependencies order
		command.Uses = command.Uses.Or(gpu.VertexRead).Or(gpu.FragmentRead)
	case "vkCmdFillBuffer":
		command.Writes = gpu.TransferWrite
		command.written = extent{args[1], uint64(args[2]), uint64(args[3])}
	case "vkCmdCopyBuffer":
		region := arg[vk.BufferCopy](c, 4)
		command.Uses, command.Writes = gpu.TransferRead, gpu.TransferWrite
		command.read = extent{args[1], region.SrcOffset, region.Size}
		command.written = extent{args[2], region.DstOffset, region.Size}
	case "vkCmdCopyBufferToImage": // the change of its layout, or a render pass, orders what this writes
		command.Uses = gpu.TransferRead
	case "vkCmdCopyImageToBuffer":
		area := arg[vk.BufferImageCopy](c, 5)
		const pixelBytes = 8 // of the widest attachment that is copied
		pixels := uint64(area.BufferRowLength*(area.ImageExtent.Height-1) + area.ImageExtent.Width)
		command.Writes = gpu.TransferWrite
		command.written = extent{args[3], area.BufferOffset, pixelBytes * pixels}
	case "vkCmdPipelineBarrier":
		for _, b := range unsafe.Slice(arg[vk.MemoryBarrier](c, 5), uint32(args[4])) {
			command.From = gpu.Access{Stages: vk.PipelineStageFlags(args[1]), Mask: b.SrcAccessMask}
			command.To = gpu.Access{Stages: vk.PipelineStageFlags(args[2]), Mask: b.DstAccessMask}
		}
		for _, b := range unsafe.Slice(arg[vk.BufferMemoryBarrier](c, 7), uint32(args[6])) {
			command.From = gpu.Access{Stages: vk.PipelineStageFlags(args[1]), Mask: b.SrcAccessMask}
			command.To = gpu.Access{Stages: vk.PipelineStageFlags(args[2]), Mask: b.DstAccessMask}
			command.Buffers = append(command.Buffers, b.Buffer)
		}
	default:
		return
	}
	command.Uses = command.Uses.Or(command.Writes)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.commands = append(l.commands, command)
}

func covers(a, b gpu.Access) bool {
	stages := a.Stages&vk.PipelineStageAllCommandsBit != 0 || b.Stages&^a.Stages == 0
	return stages && (a.Mask&vk.AccessMemoryWriteBit != 0 || b.Mask&^a.Mask == 0)
}

// waitsFor reports whether a command is a barrier after a write. Which buffers a shader writes is not known, and is
// left to the validation layer.
func (c *Command) waitsFor(write *Command) bool {
	known := write.written.buffer != 0 && len(c.Buffers) > 0
	return covers(c.From, write.Writes) && (!known || slices.Contains(c.Buffers, vk.Buffer(write.written.buffer)))
}

// isStamp reports whether a command is the fill of one word that tells the host that all before it has been written.
func (c *Command) isStamp() bool { return c.Name == "vkCmdFillBuffer" && c.written.size == 4 }

// apart reports whether a write is known to miss what a later command touches. Only fills, copies and the host are
// known, and never a stamp.
func apart(write, later *Command) bool {
	unknown := later.written == (extent{}) && later.read == (extent{})
	if write.written == (extent{}) || unknown || later.isStamp() {
		return false
	}
	return !write.written.meets(later.written) && !write.written.meets(later.read)
}

// hostAfter returns the host's reading of the buffer that some commands stamp last.
func hostAfter(commands []Command) Command {
	host := Command{Name: "the host", Uses: gpu.HostRead}
	for i := range commands {
		if commands[i].isStamp() {
			host.read = extent{commands[i].written.buffer, 0, math.MaxUint64}
		}
	}
	return host
}

// CheckBarriers names the first write that a later command, or at the end the host, may meet with no
// barrier between. It takes any shader to touch all memory.
func CheckBarriers(commands []Command) error {
	commands = append(slices.Clip(commands), hostAfter(commands))
	for i := range commands {
		write := &commands[i]
		var ordered gpu.Access
		for j := i + 1; j < len(commands) && write.Writes.Stages != 0; j++ {
			switch later := &commands[j]; {
			case later.waitsFor(write):
				ordered = ordered.Or(later.To)
			case !covers(ordered, later.Uses) && !apart(write, later):
				return fmt.Errorf("%s, command %d, has no barrier before %s, command %d", write.Name, i, later.Name, j)
			}
		}
	}
	return nil
}
