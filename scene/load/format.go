package load

import (
	"bytes"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/gltf"
	"github.com/vkpick/vkpick/scene/load/internal/las"
	"github.com/vkpick/vkpick/scene/load/internal/obj"
	"github.com/vkpick/vkpick/scene/load/internal/ply"
	"github.com/vkpick/vkpick/scene/load/internal/spz"
	"github.com/vkpick/vkpick/scene/load/internal/stl"
)

// A parser reads one format.
type parser func(*draft.Input) (*draft.Model, error)

// headSize is how much of a file tells its format.
const headSize = 4096

var (
	startsPLY = regexp.MustCompile(`^\s*(?i:ply)\s`)
	startsSTL = regexp.MustCompile(`^\s*(?i:solid|facet\s)`)
	hasFacet  = regexp.MustCompile(`(?i)\bfacet\s+normal\s`)
	hasVertex = regexp.MustCompile(`(^|[\r\n])[ \t]*v[ \t]+[-+.\d]`)
	archives  = []string{"PK\x03\x04", "\x1f\x8b", "7z\xbc\xaf", "Rar!\x1a"}
)

// recognise tells the format from the start of a file. Signatures are judged on its bytes, and only
// what is not binary is decoded. The name decides only for formats that have no signature.
func recognise(in *draft.Input, name string) (parser, error) {
	raw, err := in.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	head, isText := bytes.TrimPrefix(raw, []byte(text.Mark)), !text.IsBinary(raw)
	switch {
	case stl.FitsBinary(raw, in.Size):
		return stl.ReadBinary, nil
	case bytes.HasPrefix(raw, []byte(gltf.Magic)):
		return gltf.Read, nil
	case bytes.HasPrefix(raw, []byte(las.Magic)):
		return las.Read, nil
	case spz.Fits(raw):
		return spz.Read, nil
	case slices.ContainsFunc(archives, func(magic string) bool { return bytes.HasPrefix(raw, []byte(magic)) }):
		return nil, errors.New("it is a compressed archive: unpack it first")
	case startsPLY.Match(head):
		return ply.Read, nil
	case isText:
		head, _ = io.ReadAll(text.NewReader(bytes.NewReader(raw))) // reading memory cannot fail
	}
	head, ext := bytes.TrimSpace(head), strings.ToLower(path.Ext(name))
	switch placeholder := draft.CheckPlaceholder(head); {
	case len(head) == 0 && in.Size <= headSize:
		return nil, errors.New("the file is empty")
	case placeholder != nil:
		return nil, placeholder
	case startsPLY.Match(head): // in UTF-16
		return ply.Read, nil
	case isText && bytes.HasPrefix(head, []byte("{")):
		return gltf.Read, nil
	case startsSTL.Match(head) && (isText || hasFacet.Match(head)):
		return stl.ReadText, nil
	case !isText && (ext == ".stl" || startsSTL.Match(head)):
		return stl.ReadBinary, nil
	case isText && ext == ".obj", hasVertex.Match(head):
		return obj.Read, nil
	case isText && ext == ".gltf":
		return gltf.Read, nil
	case ext == ".stl":
		return stl.ReadText, nil
	}
	start := draft.Quote(raw[:min(len(raw), 24)])
	return nil, errors.New("it is not glTF, OBJ, STL, PLY, SPZ or LAS: it starts with " + start)
}
