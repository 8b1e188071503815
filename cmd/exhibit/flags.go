package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/verifier/chain"
)

// needs checks the number of a command's arguments. most is -1 for no limit.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("%s needs %s", c.Name(), what)
		case most >= 0 && len(args) > most:
			return fmt.Errorf("%s takes %s, and got %d arguments", c.Name(), what, len(args))
		}
		return nil
	}
}

// A fileFlag refuses an empty or a second value. An unset variable in a script
// must not turn --trust "$FILE" into the default trust.
type fileFlag struct{ path *string }

func (f fileFlag) String() string { return *f.path }
func (f fileFlag) Type() string   { return "FILE" }

func (f fileFlag) Set(path string) error {
	switch {
	case path == "":
		return errors.New("the file's name is empty")
	case *f.path != "":
		return errors.New("it takes one file")
	}
	*f.path = path
	return nil
}

// A filesFlag is a fileFlag that may be repeated.
type filesFlag struct{ paths *[]string }

func (f filesFlag) String() string { return strings.Join(*f.paths, " ") }
func (f filesFlag) Type() string   { return "FILE" }

func (f filesFlag) Set(path string) error {
	*f.paths = append(*f.paths, "")
	return fileFlag{&(*f.paths)[len(*f.paths)-1]}.Set(path)
}

// A keysFlag takes a case's whole key, and may be repeated.
type keysFlag struct{ keys *[]bundle.CaseKey }

func (keysFlag) String() string { return "" }
func (keysFlag) Type() string   { return "KEY" }

func (f keysFlag) Set(text string) error {
	*f.keys = append(*f.keys, bundle.CaseKey{})
	return (*f.keys)[len(*f.keys)-1].UnmarshalText([]byte(text))
}

// An addressFlag refuses an empty or a second value, as a fileFlag does.
type addressFlag struct{ address *chain.Address }

func (addressFlag) String() string { return "" }
func (addressFlag) Type() string   { return "ADDRESS" }

func (f addressFlag) Set(text string) error {
	if *f.address != (chain.Address{}) {
		return errors.New("it takes one address")
	}
	return f.address.UnmarshalText([]byte(strings.TrimSpace(text)))
}
