package draft

import (
	"bytes"
	"errors"
)

// CheckPlaceholder recognises, by its start, what a failed download leaves in place of a file.
func CheckPlaceholder(head []byte) error {
	head = bytes.ToLower(bytes.TrimSpace(head[:min(len(head), 1024)]))
	starts := func(s string) bool { return bytes.HasPrefix(head, []byte(s)) }
	switch {
	case starts("version https://git-lfs"):
		return errors.New(`it is a Git LFS pointer, not the file itself: run "git lfs pull"`)
	case starts("<") && (bytes.Contains(head, []byte("<html")) || bytes.Contains(head, []byte("<!doctype html"))):
		return errors.New("it is a web page (HTML), not the file itself: download the raw file")
	}
	return nil
}
