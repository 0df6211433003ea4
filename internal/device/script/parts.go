package script

// parts is the state of a script that runs in parts, because all of it would not fit the device.
// Each part has an input, uploads and an answer of its own. Working memory and attachments last.
type parts struct {
	// Part is how many parts have run.
	Part int

	shared     int // words at the start of the input that every part has
	answerBase int // the word at which this part's answer starts in the whole answer
	partWords  int // words for each of a part's input, uploads and answer
	reserved   [stores]int
	postponed  []upload // uploads postponed to a later part
}

// Reserve makes the script run in parts, and sizes the buffers once for all of them: workWords of working
// memory, and room words each for input, uploads and answer. One step may add up to step words to the answer.
// It calls Share.
func (s *Script) Reserve(workWords, room, step int) {
	s.Share()
	s.partWords = room
	s.reserved[work] = max(s.reserved[work], workWords)
	s.reserved[answer] = max(s.reserved[answer], room/2+max(room/2, step))
}

// Share keeps the input that has been written so far for every later part.
func (s *Script) Share() { s.shared = s.Align() }

// Unshare drops the shared input from the word at on. The part must be empty.
func (s *Script) Unshare(at int) {
	s.shared = at
	s.Input = s.Input[:at]
}

// HalfFull reports whether the part is over half full, and so should run before more is added.
func (s *Script) HalfFull() bool {
	return s.partWords > 0 && max(len(s.Input)-s.shared, s.staged, s.sizes[answer]-s.answerBase) > s.partWords/2
}

// Postpone moves the uploads that do not fit this part to the next part, and reports whether any are waiting.
// If so, this part must have no commands that read them.
func (s *Script) Postpone() bool {
	for s.partWords > 0 && s.staged > s.partWords {
		last := &s.uploads[len(s.uploads)-1]
		keep := max(len(last.words)-(s.staged-s.partWords), 0)
		s.postponed = append(s.postponed, upload{last.to, last.at + keep, last.words[keep:]})
		s.staged -= len(last.words) - keep
		last.words = last.words[:keep]
		if keep == 0 {
			s.uploads = s.uploads[:len(s.uploads)-1]
		}
	}
	return len(s.postponed) > 0
}

// Continue appends part, the answer of the part that has just run, to whole, and starts the next part. It
// returns the extended whole.
func (s *Script) Continue(whole, part []uint32) []uint32 {
	whole = Pad(append(whole, part[:s.sizes[answer]-s.answerBase]...), Alignment)
	s.Part++
	s.answerBase = len(whole)
	s.sizes[answer] = s.answerBase + 1 // the stamp

	clear(s.commands)
	clear(s.uploads)
	s.Input, s.commands, s.uploads = s.Input[:s.shared], s.commands[:0], s.uploads[:0]
	s.moves, s.staged = nil, 0
	for _, u := range s.postponed {
		s.Upload(u.to, u.at, u.words)
	}
	s.postponed = nil
	return whole
}
