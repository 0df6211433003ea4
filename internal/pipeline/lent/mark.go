package lent

import (
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
)

// The steps of mark.comp.
const findRestarts, findUsed = 0, 1

// markWords returns the words in each of the source's two arrays of marks, or 0 if it needs none. The second has room
// at its end for the totals of a scan.
func (s *Source) markWords() int {
	switch {
	case s.Set == nil || formOf(s.Set)&marked == 0:
		return 0
	case s.Set.Kind == geom.Vertex:
		return script.Groups(s.Count, 2*32) // one array takes the room of both
	}
	words := script.Groups(s.Set.Part.IndexBuffer.Count, 32)
	return words + scanRuns(words)
}

// mark makes the marks of a source, in its kept memory.
func (p *Pass) mark(s *Source) {
	part := s.Set.Part
	if s.Set.Kind == geom.Vertex {
		drawn := Source{Lent: &residency.Lent{Set: part.Drawn}}
		call := drawn.call("lent/mark", findUsed, script.Push{})
		call.Buffers[0] = s.kept
		p.script.Fill(s.kept, 0)
		p.run(&call, part.Drawn.Count, 1)
		return
	}
	words := script.Groups(part.IndexBuffer.Count, 32)
	call := s.call("lent/mark", findRestarts, script.Push{uint32(part.IndexBuffer.Count)})
	call.Buffers[0] = s.kept
	p.run(&call, words, 2)
	p.scan(s.kept, s.markWords(), words, true)
}

// scanRuns returns how many threads share the scan of some words.
func scanRuns(words int) int { return min(script.Groups(words, 64), 512) }

// scan replaces each of some words of a range with the sum, or the greatest, of those before it. It overwrites the
// scanRuns words that follow them.
func (p *Pass) scan(in script.Range, at, words int, greatest bool) {
	runs := scanRuns(words)
	call := script.Call{
		Buffers: [4]script.Range{in},
		Push:    script.Push{uint32(at), uint32(words), uint32(script.Groups(words, runs)), uint32(at + words)},
	}
	for writes := range uint32(2) {
		call.Program = script.Program{Shader: "lent/scan", Constants: script.Constants{script.Bit(greatest), writes}}
		p.script.Spend(words)
		p.script.Dispatch(&call, script.Groups(runs, script.Threads), 1)
	}
}
