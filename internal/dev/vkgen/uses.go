package main

import (
	"archive/zip"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// releaseArchive holds the last release's examples, which must still compile.
const releaseArchive = "internal/dev/checks/testdata/release.zip"

// uses is what Go code asks of package vk. The code is only parsed, so it may use names that are yet to be generated.
type uses struct {
	names   map[string]bool // each X of vk.X, and each identifier within package vk
	methods map[string]bool // each X of any other value.X
}

// usesOfModule reads the module at root, and its last release.
func usesOfModule(root string) (uses, error) {
	release, err := zip.OpenReader(filepath.Join(root, releaseArchive))
	if err != nil {
		return uses{}, err
	}
	defer func() { _ = release.Close() }()
	return usesOf(os.DirFS(root), release)
}

// usesOf reads the Go files that are not generated.
func usesOf(trees ...fs.FS) (uses, error) {
	u := uses{names: map[string]bool{}, methods: map[string]bool{}}
	for _, tree := range trees {
		err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case entry.IsDir() || path.Ext(name) != ".go":
				return nil
			}
			return u.addFile(tree, name)
		})
		if err != nil {
			return uses{}, err
		}
	}
	return u, nil
}

func (u uses) addFile(tree fs.FS, name string) error {
	text, err := fs.ReadFile(tree, name)
	if err != nil {
		return err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil || ast.IsGenerated(file) {
		return err
	}
	for node := range ast.Preorder(file) {
		switch n := node.(type) {
		case *ast.Ident:
			if file.Name.Name == "vk" {
				u.names[n.Name] = true
			}
		case *ast.SelectorExpr:
			if left, ok := n.X.(*ast.Ident); ok && left.Name == "vk" {
				u.names[n.Sel.Name] = true
			} else {
				u.methods[n.Sel.Name] = true
			}
		}
	}
	return nil
}
