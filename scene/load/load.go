package load

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/vkpick/vkpick/internal/model/reclaim"
	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// File loads the model at a path.
func File(path string, opts Options) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, &fileError{path, withoutPath(err)}
	}
	return load(f, path, diskFolder(filepath.Dir(path), opts.AllowOutside), &opts)
}

// FS loads a model from a file system. It follows no symbolic link to a side file, unless
// [Options.AllowOutside] is set.
func FS(fsys fs.FS, name string, opts Options) (*Model, error) {
	if fsys == nil {
		return nil, &fileError{name, errors.New("the file system is nil")}
	}
	f, err := fsys.Open(name)
	if err != nil {
		return nil, &fileError{name, withoutPath(err)}
	}
	return load(f, name, fsFolder(fsys, path.Dir(name), opts.AllowOutside), &opts)
}

// A fileError names the file, and escapes text from it so that it is safe to print.
type fileError struct {
	name string
	err  error
}

func (e *fileError) Error() string { return message(e.name, e.err.Error()) }
func (e *fileError) Unwrap() error { return e.err }

func message(name, what string) string { return text.Printable(name + ": " + what) }

// withoutPath drops the operation and the path from an error of the file system.
func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

// load reads and closes f.
func load(f fs.File, name string, side folder, opts *Options) (*Model, error) {
	defer f.Close() //nolint:errcheck // it was only read
	m, err := read(f, name, side, opts)
	if err != nil {
		return nil, &fileError{name, err}
	}
	return m, nil
}

func read(f fs.File, name string, side folder, opts *Options) (*Model, error) {
	limits, err := opts.Limits.orDefaults()
	if err != nil {
		return nil, err
	}
	if err := opts.check(); err != nil {
		return nil, err
	}
	meter := &meter{limit: limits.FileBytes, report: opts.Progress}
	defer func() { reclaim.Note(int(meter.total)) }()
	r, size, err := meter.watch(f)
	if err != nil {
		return nil, err
	}
	in := &draft.Input{
		Reader: bufio.NewReaderSize(r, draft.BufferSize), Size: size, Limits: limits,
		Scene: opts.GLTFScene, BakeTextures: opts.BakeTextures,
		AlphaCutoff: opts.holeCutoff(), SplatCutoff: opts.AlphaCutoff,
		ReadFile: func(name string) ([]byte, error) { return meter.readFile(side, name) },
	}
	parse, err := recognise(in, name)
	if err != nil {
		return nil, err
	}
	d, err := parse(in)
	if err == nil && opts.PointRadius > 0 {
		err = sizePoints(in, d.Nodes, opts.Parent, opts.PointRadius)
	}
	if err != nil {
		return nil, err
	}
	if opts.Identity != "" && !takeIdentities(d.Nodes, opts.Identity) {
		in.Warn("no node has %q in its extras, so there are no groups", opts.Identity)
	}
	m, err := build(d, opts.Parent)
	if err != nil {
		return nil, err
	}
	if m.Triangles+m.Lines+m.Points == 0 {
		in.Warn("there is nothing in it to pick")
	}
	for _, w := range in.Warnings() {
		m.Warnings = append(m.Warnings, message(name, w))
	}
	meter.finish()
	return m, nil
}

// A meter counts the bytes of a model's files, for progress and against the limit.
type meter struct {
	done, total, limit int64
	report             func(done, total int64)
}

// watch adds a file to the total, and returns its size and a reader that reports progress.
func (m *meter) watch(f fs.File) (io.Reader, int64, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, 0, withoutPath(err)
	}
	if info.IsDir() {
		return nil, 0, errors.New("it is a folder: name a model in it")
	}
	r, size := io.Reader(f), info.Size()
	if !info.Mode().IsRegular() {
		// Counts are checked against the size, which a pipe does not know until its end.
		data, err := io.ReadAll(io.LimitReader(f, max(m.limit, m.limit+1)))
		if err != nil {
			return nil, 0, withoutPath(err)
		}
		r, size = bytes.NewReader(data), int64(len(data))
	}
	if size > m.limit-m.total {
		return nil, 0, draft.Over("FileBytes", m.limit, "bytes")
	}
	m.total += size
	return meteredReader{io.LimitReader(r, size), m}, size, nil
}

func (m *meter) readFile(side folder, name string) ([]byte, error) {
	f, err := side(name)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer f.Close() //nolint:errcheck // it was only read
	r, size, err := m.watch(f)
	if err != nil {
		return nil, err
	}
	return draft.ReadAll(r, size)
}

func (m *meter) advance(n int64) {
	m.done += n
	if m.report != nil {
		m.report(m.done, m.total)
	}
}

func (m *meter) finish() { m.advance(m.total - m.done) }

type meteredReader struct {
	r io.Reader
	m *meter
}

func (r meteredReader) Read(p []byte) (int, error) {
	const step = 4 << 20 // between reports, at most
	n, err := r.r.Read(p[:min(len(p), step)])
	if n > 0 {
		r.m.advance(int64(n))
	}
	return n, withoutPath(err)
}
