package checks

import (
	"path/filepath"
	"strings"
	"testing"
)

// A page is a Markdown file of the manual.
type page struct {
	path   string
	prose  string // with an empty line for each one of a block
	blocks []block
}

// A block is fenced code.
type block struct {
	language, code string
	line           int // of the code's start
}

func parsePage(path, text string) page {
	p, fenced := page{path: path}, false
	for i, line := range strings.Split(text, "\n") {
		language, isFence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case isFence && !fenced:
			p.blocks = append(p.blocks, block{language: strings.TrimSpace(language), line: i + 2})
		case !isFence && fenced:
			p.blocks[len(p.blocks)-1].code += line + "\n"
		case !isFence:
			p.prose += line
		}
		p.prose += "\n"
		fenced = fenced != isFence
	}
	return p
}

func manual(t *testing.T) (pages []page) {
	t.Helper()
	for _, path := range glob(t, "*.md", "docs/*.md") {
		pages = append(pages, parsePage(path, read(t, path)))
	}
	return pages
}

func glob(t *testing.T, patterns ...string) (paths []string) {
	t.Helper()
	for _, pattern := range patterns {
		matches, err := filepath.Glob(filepath.Join(root, pattern))
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, matches...)
	}
	if len(paths) == 0 {
		t.Fatalf("no file matches %q", patterns)
	}
	return paths
}
