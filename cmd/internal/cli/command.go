package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/vkpick/vkpick/internal/model/text"
)

// The exit codes.
const (
	ExitOK      = 0
	ExitFailure = 1
	ExitUsage   = 2
)

type usageError struct{ error }

// Usagef returns an error in how a command was called. It ends the command with ExitUsage.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A Command is one run of a program. Results go to Stdout, and all else to Stderr.
type Command struct {
	Flags          *flag.FlagSet
	Stdout, Stderr io.Writer
	usage          string
}

// New returns a command without flags. Its help starts with usage.
func New(name, usage string, stdout, stderr io.Writer) *Command {
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return &Command{Flags: flags, Stdout: stdout, Stderr: stderr, usage: usage}
}

// Run parses flags, which may stand before, between or after files, and calls do with the files.
// It prints any error as one line, and returns the exit code.
func (c *Command) Run(args []string, do func(files []string) error) int {
	files, err := c.parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(c.Stdout, "%s\n\nFlags:\n", strings.TrimSpace(c.usage))
		c.Flags.SetOutput(c.Stdout)
		c.Flags.PrintDefaults()
		return ExitOK
	case err != nil:
		err = usageError{err}
	default:
		err = do(files)
	}
	switch {
	case errors.As(err, new(usageError)):
		c.Notef("%v (-h lists the flags)", err)
		return ExitUsage
	case err != nil:
		c.Notef("%v", err)
		return ExitFailure
	}
	return ExitOK
}

func (c *Command) parse(args []string) (files []string, err error) {
	for len(args) > 0 {
		if err := c.Flags.Parse(args); err != nil {
			return nil, err
		}
		rest := c.Flags.Args()
		if used := len(args) - len(rest); len(rest) == 0 || used > 0 && args[used-1] == "--" {
			return append(files, rest...), nil
		}
		files, args = append(files, rest[0]), rest[1:]
	}
	return files, nil
}

// Given returns the first of some flags that was given, or "".
func (c *Command) Given(names ...string) string {
	given := map[string]bool{}
	c.Flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for _, name := range names {
		if given[name] {
			return name
		}
	}
	return ""
}

// Notef prints one line to Stderr, after the command's name.
func (c *Command) Notef(format string, args ...any) {
	fmt.Fprintf(c.Stderr, "%s: %s\n", c.Flags.Name(), text.Printable(fmt.Sprintf(format, args...)))
}

// Count returns a number with its noun, such as "1 pixel" or "12,000 pixels".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Grouped(n) + " " + noun
}

// Grouped returns a count with commas between its thousands.
func Grouped(n int) string { return message.NewPrinter(language.BritishEnglish).Sprint(n) }
