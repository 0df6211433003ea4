package load

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// A folder opens a model's side files, by names with forward slashes.
type folder func(name string) (fs.File, error)

func diskFolder(dir string, allowOutside bool) folder {
	return func(name string) (fs.File, error) {
		name = filepath.Clean(filepath.FromSlash(name))
		full := name
		if !filepath.IsAbs(name) {
			full = filepath.Join(dir, name)
		}
		if !allowOutside && !filepath.IsLocal(name) {
			return nil, ErrOutside
		}
		if err := checkRegular(os.Stat(full)); err != nil {
			return nil, err
		}
		if allowOutside {
			return os.Open(full)
		}
		return openWithin(dir, full)
	}
}

// openWithin opens a file if it is below dir once links are followed. The root makes that hold
// even if a link changes meanwhile.
func openWithin(dir, name string) (fs.File, error) {
	dir, dirErr := resolve(dir)
	name, nameErr := resolve(name)
	if err := errors.Join(dirErr, nameErr); err != nil {
		return nil, err
	}
	name, err := filepath.Rel(dir, name)
	if err != nil || !filepath.IsLocal(name) {
		return nil, ErrOutside
	}
	return os.OpenInRoot(dir, name)
}

func resolve(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

func fsFolder(fsys fs.FS, dir string, allowOutside bool) folder {
	return func(name string) (fs.File, error) {
		name = path.Clean(name)
		if !allowOutside && (!fs.ValidPath(name) || passesLink(fsys, dir, name)) {
			return nil, ErrOutside
		}
		name = path.Join(dir, name)
		if err := checkRegular(fs.Stat(fsys, name)); err != nil {
			return nil, err
		}
		return fsys.Open(name)
	}
}

func passesLink(fsys fs.FS, dir, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if info, err := fs.Lstat(fsys, path.Join(dir, name)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

// checkRegular keeps a model from naming a pipe or a device, which might never end.
func checkRegular(info fs.FileInfo, err error) error {
	if err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	return err
}
