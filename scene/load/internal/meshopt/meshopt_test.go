package meshopt

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
)

// A vector is generated data as meshoptimizer 1.3.0 encodes it, and as that decodes it again.
type vector struct {
	Stream
	Name string
	Want []byte
}

func vectors(t testing.TB) (list []vector) {
	data, err := os.ReadFile("testdata/vectors.json")
	if err == nil {
		err = json.Unmarshal(data, &list)
	}
	if err != nil || len(list) == 0 {
		t.Fatal(len(list), err)
	}
	return list
}

func decode(s Stream) ([]byte, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	return s.Decode()
}

func TestDecodesAsTheReferenceDoes(t *testing.T) {
	for _, v := range vectors(t) {
		got, err := decode(v.Stream)
		if err != nil || len(got) != len(v.Want) {
			t.Fatalf("%s: %d bytes, %v", v.Name, len(got), err)
		}
		if v.Filter == "NONE" || v.Filter == "EXPONENTIAL" {
			if !bytes.Equal(got, v.Want) {
				t.Errorf("%s, stride %d: the bytes differ", v.Name, v.Stride)
			}
			continue
		}
		// The format lets the other filters be off by one.
		for i := range 4 * v.Count {
			at := i / 4 * v.Stride
			g, w := signed(got[at:][:v.Stride], i%4), signed(v.Want[at:][:v.Stride], i%4)
			if (g-w+1)&full(got[:v.Stride]) > 2 {
				t.Errorf("%s, stride %d: component %d is %d, want %d", v.Name, v.Stride, i, g, w)
			}
		}
	}
}

func TestRefusesAStreamThatIsCutShortOrOvercounted(t *testing.T) {
	for _, v := range vectors(t) {
		short, over := v.Stream, v.Stream
		short.Data, over.Count = v.Data[:len(v.Data)/2], 3<<28
		if _, err := decode(short); err == nil {
			t.Errorf("%s: half of the data decodes", v.Name)
		}
		if over.Check() == nil {
			t.Errorf("%s: %d elements pass the check", v.Name, over.Count)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, v := range vectors(f) {
		f.Add(v.Data, uint16(v.Count), uint16(v.Stride), v.Mode, v.Filter)
	}
	f.Fuzz(func(t *testing.T, data []byte, count, stride uint16, mode, filter string) {
		out, err := decode(Stream{data, int(count), int(stride), mode, filter})
		if err == nil && len(out) != int(count)*int(stride) {
			t.Errorf("%d bytes for %d elements of %d", len(out), count, stride)
		}
	})
}
