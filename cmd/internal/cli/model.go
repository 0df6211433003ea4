package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/vkpick/vkpick/cmd/internal/job"
	"github.com/vkpick/vkpick/scene/load"
)

// A Loader loads models as its flags say.
type Loader struct {
	// Options may be changed after the flags are parsed. Load sets its Progress.
	Options load.Options

	command *Command
}

// limitFlags names the flag that raises each of load.Limits.
var limitFlags = strings.NewReplacer(
	"Limits.FileBytes", "-max-file-bytes", "Limits.Expansion", "-max-expansion", "Limits.Nodes", "-max-nodes",
	"Limits.Depth", "-max-depth", "Limits.LineBytes", "-max-line-bytes", "Limits.Texels", "-max-texels",
)

// Loader adds the flags that say how to load a model.
func (c *Command) Loader() *Loader {
	l := &Loader{command: c}
	c.Flags.StringVar(&l.Options.GLTFScene, "gltf-scene", "", "load the glTF scene of this `name` or number")
	c.Flags.BoolVar(&l.Options.AllowOutside, "allow-outside", false, "let a glTF read files outside its own folder")
	c.Flags.StringVar(&l.Options.Identity, "identity", "", "make a group of each glTF node with this `key` in its extras")
	job.LoadFlags(c.Flags, &l.Options)
	limits := &l.Options.Limits
	limitFlag(c, &limits.FileBytes, "max-file-bytes", "bytes in a model's files")
	limitFlag(c, &limits.Expansion, "max-expansion", "bytes of geometry for each byte of a glTF or an SPZ")
	limitFlag(c, &limits.Nodes, "max-nodes", "nodes")
	limitFlag(c, &limits.Depth, "max-depth", "levels of hierarchy")
	limitFlag(c, &limits.LineBytes, "max-line-bytes", "bytes in a line of text")
	limitFlag(c, &limits.Texels, "max-texels", "texels in an image")
	return l
}

func limitFlag[T int | int64](c *Command, limit *T, name, unit string) {
	c.Flags.Func(name, "allow `n` "+unit, func(s string) error {
		n, err := strconv.ParseInt(s, 10, 64)
		if err != nil || n < 1 || int64(T(n)) != n {
			return errors.New("must be a whole number, 1 or more")
		}
		*limit = T(n)
		return nil
	})
}

// Follow applies the keys of a job that say how to load its model.
func (l *Loader) Follow(j *job.Job) error {
	return cmp.Or(
		follow(l.command, &l.Options.AlphaCutoff, j.AlphaCutoff, "alpha_cutoff"),
		follow(l.command, &l.Options.PointRadius, j.PointRadius, "point_radius"),
		follow(l.command, &l.Options.Identity, j.Identity, "identity"))
}

// follow sets an option to the value of a job's key, unless that is nil or the key's flag was given too.
func follow[T any](c *Command, option, value *T, key string) error {
	if value == nil {
		return nil
	}
	if flag := strings.ReplaceAll(key, "_", "-"); c.Given(flag) != "" {
		return Usagef("-%s conflicts with the job's %q: give one", flag, key)
	}
	*option = *value
	return nil
}

// Load loads a model, with a progress bar if it is slow, and prints its warnings.
func (l *Loader) Load(path string) (*load.Model, error) {
	progress := l.command.Progress("loading " + filepath.Base(path))
	options := l.Options
	options.Progress = progress.Set
	model, err := load.File(path, options)
	progress.Stop()
	switch {
	case errors.Is(err, load.ErrOutside):
		return nil, fmt.Errorf("%w with -allow-outside", err)
	case errors.Is(err, load.ErrLimit):
		return nil, errors.New(limitFlags.Replace(err.Error()))
	case err != nil:
		return nil, err
	}
	l.Warn(model.Warnings)
	return model, nil
}

// DefaultIdentity sets the key of identities that holds unless the flag names another.
func (l *Loader) DefaultIdentity(key string) {
	l.Options.Identity = key
	l.command.Flags.Lookup("identity").DefValue = key
}

// Warn prints the warnings of a model. That it has no groups is left out, unless the user has asked for them.
func (l *Loader) Warn(warnings []string) {
	unasked := l.Options.Identity == l.command.Flags.Lookup("identity").DefValue
	for _, warning := range warnings {
		if !unasked || !strings.HasSuffix(warning, "there are no groups") {
			l.command.Notef("warning: %s", limitFlags.Replace(warning))
		}
	}
}
