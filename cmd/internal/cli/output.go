package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/vkpick/vkpick/scene"
)

// CheckOutput returns an error, before any work is done, if a file cannot be made, or would
// replace an input or a file that lacks the extension. An empty path is fine.
func CheckOutput(path, extension string, inputs []string) error {
	if path == "" {
		return nil
	}
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	old, err := os.Stat(path)
	if err != nil {
		return nil // a new file; making it reports any other cause
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, old) {
			return Usagef("writing %s would replace an input", path)
		}
	}
	switch {
	case old.IsDir():
		return Usagef("cannot write %s: it is a folder", path)
	case old.Mode().IsRegular() && old.Size() > 0 && !strings.EqualFold(filepath.Ext(path), extension):
		return Usagef("writing %s would replace a file that is not a %s: give another name", path, extension)
	}
	return nil
}

// WriteFile makes a file of what write writes. If write fails, an older file stays as it was.
func WriteFile(path string, write func(io.Writer) error) error {
	var data bytes.Buffer
	if err := write(&data); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}

// DescribeFeature gives the form of a feature and its measures.
func DescribeFeature(f *scene.Feature) string {
	text := f.Form.String()
	for _, measure := range []struct {
		name  string
		value float64
	}{
		{"diameter", 2 * f.Radius}, {"tube radius", f.TubeRadius}, {"half angle", f.Angle},
		{"area", f.Area}, {"length", f.Length},
	} {
		if measure.value > 0 {
			text += fmt.Sprintf(", %s %.5g", measure.name, measure.value)
		}
	}
	return text
}
