package gltf

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/meshopt"
)

// cached returns the value under key, which it computes if this is the first time.
func cached[K comparable, V any](cache *map[K]V, key K, compute func() (V, error)) (V, error) {
	if v, ok := (*cache)[key]; ok {
		return v, nil
	}
	v, err := compute()
	if err == nil {
		if *cache == nil {
			*cache = map[K]V{}
		}
		(*cache)[key] = v
	}
	return v, err
}

// spend accounts for memory before it is allocated.
func (r *reader) spend(account *int64, bytes int64) error {
	if float64(*account)+float64(bytes) > r.allowance() {
		return fmt.Errorf("it expands %w", r.in.Limits.OverExpansion())
	}
	*account += bytes
	return nil
}

// allowance returns the budget in bytes for each kind of data: geometry, animation, images and metadata.
func (r *reader) allowance() float64 { return r.in.Limits.Allowance(r.fileBytes) }

// remote matches a URI with a scheme or a host. One letter before a colon is a Windows drive.
var remote = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+:|//)`)

// fetch returns the bytes of a data URI or a side file.
func (r *reader) fetch(uri string) ([]byte, error) {
	if len(uri) > 5 && strings.EqualFold(uri[:5], "data:") {
		return decodeDataURI(uri)
	}
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri
	}
	data, err := r.sideFile(name)
	if errors.Is(err, fs.ErrNotExist) && name != uri {
		data, err = r.sideFile(uri) // the exporter did not escape a % in the name
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", draft.Quote(uri), err)
	}
	return data, nil
}

func (r *reader) sideFile(name string) ([]byte, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	if local, ok := strings.CutPrefix(name, "file:///"); ok {
		name = "/" + local
	}
	if remote.MatchString(name) {
		return nil, errors.New("nothing is fetched from a network: put the file beside the model, and name it there")
	}
	return cached(&r.files, path.Clean(name), func() ([]byte, error) {
		data, err := r.in.ReadFile(name)
		if err == nil {
			err = draft.CheckPlaceholder(data)
		}
		r.fileBytes += int64(len(data))
		return data, err
	})
}

func decodeDataURI(uri string) ([]byte, error) {
	header, body, ok := strings.Cut(uri, ",")
	body, err := url.PathUnescape(body)
	if !ok || err != nil {
		return nil, errors.New("its data URI is malformed")
	}
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return []byte(body), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(body, "=\r\n "))
	if err != nil {
		return nil, fmt.Errorf("its data URI: %w", err)
	}
	return data, nil
}

func (r *reader) buffer(at ref) ([]byte, error) {
	def, err := find(r.doc.Buffers, at, "buffer")
	if err != nil {
		return nil, err
	}
	return cached(&r.buffers, at, func() ([]byte, error) {
		if def.URI == "" {
			if at.index() != 0 || r.bin == nil {
				return nil, fmt.Errorf("buffer %v has neither a uri nor a binary chunk", at)
			}
			return r.bin, nil
		}
		data, err := r.fetch(def.URI)
		if err != nil {
			return nil, fmt.Errorf("buffer %v: %w", at, err)
		}
		return data, nil
	})
}

func (r *reader) slice(e *extent) ([]byte, error) {
	data, err := r.buffer(e.Buffer)
	if err != nil {
		return nil, err
	}
	end := e.ByteOffset + e.ByteLength
	if end > integer(len(data)) {
		return nil, fmt.Errorf("it ends at byte %d, but buffer %v is cut short at %d", end, e.Buffer, len(data))
	}
	return data[e.ByteOffset:end:end], nil
}

// view returns the bytes of a buffer view, decompressed, and its stride or 0.
func (r *reader) view(at ref) (data []byte, stride integer, err error) {
	def, err := find(r.doc.BufferViews, at, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	if packed := cmp.Or(def.Extensions.KHR, def.Extensions.EXT); packed != nil {
		data, err = cached(&r.views, at, func() ([]byte, error) { return r.decompress(packed) })
	} else {
		data, err = r.slice(&def.extent)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("buffer view %v: %w", at, err)
	}
	return data, def.ByteStride, nil
}

func (r *reader) decompress(def *meshoptDef) ([]byte, error) {
	packed, err := r.slice(&def.extent)
	if err != nil {
		return nil, err
	}
	stream := meshopt.Stream{
		Data: packed, Count: int(def.Count), Stride: int(def.ByteStride), Mode: def.Mode, Filter: def.Filter,
	}
	if err := stream.Check(); err != nil {
		return nil, err
	}
	if err := r.spend(&r.geometryBytes, int64(def.Count*def.ByteStride)); err != nil {
		return nil, err
	}
	return stream.Decode()
}
