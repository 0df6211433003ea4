package checks

import (
	"io/fs"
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

func manual(t *testing.T, tree fs.FS) (pages []page) {
	t.Helper()
	for _, name := range glob(t, tree, "*.md", "docs/*.md") {
		pages = append(pages, parsePage(name, read(t, tree, name)))
	}
	return pages
}
