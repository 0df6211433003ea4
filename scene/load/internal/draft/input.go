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

// maxWarnings keeps a file with one fault on every line from burying the user.
const maxWarnings = 20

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

// An Input is a model's file, at its start, with the options for reading it.
type Input struct {
	*bufio.Reader
	Size         int64
	Limits       Limits
	Scene        string
	BakeTextures bool
	// ReadFile reads a side file, named with forward slashes from the model's folder.
	ReadFile func(name string) ([]byte, error)

	warnings []string
	unsaid   int
}

// Warn notes something that does not stop the load.
func (in *Input) Warn(format string, args ...any) {
	if len(in.warnings) == maxWarnings {
		in.unsaid++
	} else if w := fmt.Sprintf(format, args...); !slices.Contains(in.warnings, w) {
		in.warnings = append(in.warnings, w)
	}
}

// Warnings returns what Warn was told.
func (in *Input) Warnings() []string {
	if in.unsaid > 0 {
		return append(slices.Clip(in.warnings), fmt.Sprintf("and %d more warnings", in.unsaid))
	}
	return in.warnings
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
