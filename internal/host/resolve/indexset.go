package resolve

// An indexSet is a set of element numbers, which may be sparse.
type indexSet struct {
	pages map[int]*[pageBits / 64]uint64
	last  *[pageBits / 64]uint64
	at    int
}

const pageBits = 1 << 10

func (s *indexSet) clear() { *s = indexSet{} }

func (s *indexSet) word(index int) *uint64 {
	if s.last == nil || s.at != index/pageBits {
		if s.pages == nil {
			s.pages = map[int]*[pageBits / 64]uint64{}
		}
		if s.at, s.last = index/pageBits, s.pages[index/pageBits]; s.last == nil {
			s.last = new([pageBits / 64]uint64)
			s.pages[s.at] = s.last
		}
	}
	return &s.last[index%pageBits/64]
}

func (s *indexSet) has(index int) bool { return *s.word(index)>>(index%64)&1 != 0 }

// add reports whether index is new.
func (s *indexSet) add(index int) bool {
	fresh := !s.has(index)
	*s.word(index) |= 1 << (index % 64)
	return fresh
}
