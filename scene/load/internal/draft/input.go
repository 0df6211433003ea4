package draft

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
)

// BufferSize is how far an Input can be peeked into.
const BufferSize = 64 << 10

// ErrLimit is wrapped by the errors that Over makes.
var ErrLimit = errors.New("over the limit")

// Limits are those of package load, with the defaults filled in.
type Limits struct {
	FileBytes                                  int64
	Expansion, Nodes, Depth, LineBytes, Texels int
}

// Over returns the error for passing the limit in a field of Limits.
func Over[N int | int64](field string, limit N, unit string) error {
	return fmt.Errorf("%w of %d %s: raise Limits.%s if the file is sound", ErrLimit, limit, unit, field)
}

// Allowance returns the bytes that files of a size may expand to.
func (l *Limits) Allowance(fileBytes int64) float64 {
	return float64(l.Expansion) * float64(max(fileBytes, 1<<20))
}

// OverExpansion returns the error for passing the Allowance.
func (l *Limits) OverExpansion() error {
	return Over("Expansion", l.Expansion, "times the file's size")
}

// An Input is a model's file, at its start, with the options for reading it.
type Input struct {
	*bufio.Reader
	Size         int64
	Limits       Limits
	Scene        string
	BakeTextures bool
	// AlphaCutoff is that of blended materials, and SplatCutoff that of splats.
	AlphaCutoff, SplatCutoff float64
	// ReadFile reads a side file, named with forward slashes from the model's folder.
	ReadFile func(name string) ([]byte, error)

	warnings []warning
}

// A warning is the first of one kind, and how many there have been.
type warning struct {
	format, first string
	count         int
}

// Warn notes something that does not stop the load. Warnings that have the same format are of one kind.
func (in *Input) Warn(format string, args ...any) { in.WarnOf(1, format, args...) }

// WarnOf is Warn for count occurrences at once. With a count of zero it adds no warning.
func (in *Input) WarnOf(count int, format string, args ...any) {
	if i := slices.IndexFunc(in.warnings, func(w warning) bool { return w.format == format }); i >= 0 {
		in.warnings[i].count += count
	} else if count > 0 {
		in.warnings = append(in.warnings, warning{format, fmt.Sprintf(format, args...), count})
	}
}

// Warnings returns the first of each kind, with the count if there were more.
func (in *Input) Warnings() (lines []string) {
	for _, w := range in.warnings {
		if w.count > 1 {
			w.first += fmt.Sprintf(" (%d of this kind)", w.count)
		}
		lines = append(lines, w.first)
	}
	return lines
}

// ReadAll reads a file whose size is known.
func ReadAll(r io.Reader, size int64) ([]byte, error) {
	if int64(int(size)) != size || size < 0 {
		return nil, fmt.Errorf("%d bytes do not fit in memory", size)
	}
	data := make([]byte, size)
	_, err := io.ReadFull(r, data)
	return data, err
}

// Quote returns text from a file for a message: quoted, and shortened if it is long.
func Quote[S string | []byte](s S) string {
	const most = 80
	if len(s) > most {
		return fmt.Sprintf("%q...", s[:most])
	}
	return fmt.Sprintf("%q", s)
}
