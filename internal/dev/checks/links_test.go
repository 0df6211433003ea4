package checks

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`(?:\]\(|\b(?:src|href)="|(?m:^)\[[^\]]+\]: +)([^\s)"]+)`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors returns the fragments that GitHub gives the page's headings.
func (p page) anchors() (anchors []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(p.prose, -1) {
		anchor := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		seen[anchor]++
		if seen[anchor] > 1 {
			anchor = fmt.Sprint(anchor, "-", seen[anchor]-1)
		}
		anchors = append(anchors, anchor)
	}
	return anchors
}

func (p page) brokenLinks(t *testing.T) (broken []string) {
	for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(p.prose, ""), -1) {
		if to, err := url.Parse(match[1]); err != nil || !to.IsAbs() && !p.reaches(t, to) {
			broken = append(broken, match[1])
		}
	}
	return broken
}

func (p page) reaches(t *testing.T, to *url.URL) bool {
	if to.Path == "" {
		return slices.Contains(p.anchors(), to.Fragment)
	}
	name := path.Join(path.Dir(p.path), to.Path)
	if _, err := fs.Stat(today, name); err != nil {
		return false
	}
	return to.Fragment == "" || slices.Contains(parsePage(name, read(t, today, name)).anchors(), to.Fragment)
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	for _, p := range manual(t, today) {
		for _, to := range p.brokenLinks(t) {
			t.Errorf("%s: there is no %s", p.path, to)
		}
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	p := parsePage("docs/any.md", "## One, `Two`\n[a](#one-two) [b](#three) [c](scenes.md#paths) [d](scenes.md#roads)\n"+
		"[e](gone.md) <img src=\"gone.png\"> [f](https://example.com) `g[i](j)`\n```sh\n# three\n```\n")
	if got, want := p.brokenLinks(t), []string{"#three", "scenes.md#roads", "gone.md", "gone.png"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
