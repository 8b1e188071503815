package main

import (
	"bytes"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"exhibit/bundle"
	"exhibit/site"
	"exhibit/wasm/toolchain"
)

// companions are the files that go beside the program.
func (t target) companions() (files map[string][]byte, err error) {
	if files, err = completions(); err != nil {
		return nil, err
	}
	files[bundle.VerifierPath] = site.VerifyPage()
	for _, name := range []string{"LICENSE", "CHANGELOG.md", "THIRD_PARTY_NOTICES.md", "wasm/notices.txt"} {
		if files[name], err = os.ReadFile(name); err != nil {
			return nil, err
		}
	}
	files["licenses.txt"], err = toolchain.Licences(t.goTool, "./cmd/exhibit")
	return files, err
}

// completions ask the program at run time, so they depend on its name alone.
func completions() (map[string][]byte, error) {
	c := &cobra.Command{Use: "exhibit"}
	var bash, zsh, fish, powershell bytes.Buffer
	err := errors.Join(c.GenBashCompletionV2(&bash, true), c.GenZshCompletion(&zsh),
		c.GenFishCompletion(&fish, true), c.GenPowerShellCompletionWithDesc(&powershell))
	return map[string][]byte{
		"completions/exhibit.bash": bash.Bytes(), "completions/_exhibit": zsh.Bytes(),
		"completions/exhibit.fish": fish.Bytes(), "completions/exhibit.ps1": powershell.Bytes(),
	}, err
}
