package job

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// bitmaps opens the pictures that queries name as their regions.
type bitmaps struct {
	folder   string // that a job's pictures must be in. Empty lets a flag name any file
	viewport scene.Viewport

	lastName string
	last     image.Image
}

func setBitmap(q *query, in input) error {
	name, err := in.text()
	if err != nil {
		return err
	}
	b := q.bitmaps
	if b.last == nil || name != b.lastName {
		img, err := b.read(name)
		if err != nil {
			return fmt.Errorf("%.200q: %w", name, err)
		}
		b.last, b.lastName = img, name
	}
	q.Region = renderer.Bitmap(b.last).Region
	return nil
}

// read checks the size that a file claims before it makes room for the pixels.
func (b *bitmaps) read(name string) (image.Image, error) {
	switch {
	case b.viewport.Width == 0:
		return nil, errors.New(`the job needs a "viewport"`)
	case b.folder != "" && !filepath.IsLocal(name):
		return nil, errors.New("it must be in the job's folder, or below it")
	}
	file, err := os.Open(filepath.Join(b.folder, name))
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	header, err := png.DecodeConfig(file)
	if err != nil {
		return nil, fmt.Errorf("it is not a PNG: %w", err)
	}
	if port := b.viewport; header.Width != port.Width || header.Height != port.Height {
		const message = "it has %dx%d pixels, and must have the viewport's %dx%d"
		return nil, fmt.Errorf(message, header.Width, header.Height, port.Width, port.Height)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return png.Decode(bufio.NewReader(file))
}
