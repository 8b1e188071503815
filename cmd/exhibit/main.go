// Command exhibit triages security incidents, seals each as a case that anyone
// can check, and checks such cases.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"exhibit/verifier"
)

// The exit codes.
const (
	exitPass    = 0
	exitFail    = 1
	exitUsage   = 2
	exitUnknown = 3
	// exitInterrupted is what a shell gives for Ctrl-C.
	exitInterrupted = 130
)

const rootHelp = `Exhibit triages security incidents, and seals each as a case that anyone can check.
Wherever a command takes a BUNDLE, the case's page will do.

Exit codes:
  0    done, and every required check passed
  1    a check failed, or the work could not be done
  2    wrong usage, such as a trust file that cannot be read
  3    not established: an untrusted key, withheld parts, an endpoint that is down,
       a newer format, or no bundle found
  130  interrupted`

var exitCodes = map[verifier.Result]int{verifier.Pass: exitPass, verifier.Fail: exitFail, verifier.Unknown: exitUnknown}

// An exitError sets the exit code. Its cause is nil if all has been said.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }

func (e exitError) Unwrap() error { return e.cause }

func exitFor(result verifier.Result) error { return exitError{code: exitCodes[result]} }

func usage(cause error) error { return exitError{exitUsage, cause} }

func main() { os.Exit(execute()) }

func execute() int {
	if os.Getenv("GOGC") == "" {
		paceCollector(struct{}{})
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	root := &cobra.Command{
		Use:           "exhibit",
		Short:         "Triage security incidents, and seal each as a case that anyone can check",
		Long:          rootHelp,
		Example:       "  exhibit run incidents.csv -o site\n  exhibit verify site",
		SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(demoCommand(), runCommand(), verifyCommand(), showCommand(), replayCommand(), keyCommand(), versionCommand())
	root.AddCommand(examineCommand(), mcpCommand(), exportCommand(), publishCommand(), eraseCommand(), matchCommand())
	root.AddCommand(anchorCommand(), deployCommand(), registerCommand(), revokeCommand(), reviewCommand(), mergeCommand())
	root.AddCommand(trainCommand(), evalCommand(), rulesCommand())
	root.AddCommand(warrantCommand(), simulateCommand())
	root.AddCommand(helpTopics()...)
	// An error before this is one in the flags or the arguments.
	started := false
	spare := context.AfterFunc(ctx, quitSoon)
	defer spare()
	root.PersistentPreRun = func(c *cobra.Command, _ []string) {
		// The outcome of an action that was released must be saved, however long that takes.
		if started = true; c.CommandPath() == "exhibit warrant use" {
			spare()
		}
	}
	if len(os.Args) == 1 {
		// Not a success: a script that lost its arguments has checked nothing.
		fmt.Fprintf(os.Stderr, "%s\n\n%s", root.Short, root.UsageString())
		return exitUsage
	}
	root.SetOut(stdout)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		err = misusedTopic(cmd)
	}
	if flushErr := stdout.Flush(); flushErr != nil {
		complain("cannot write the output: %v", flushErr)
		return exitFail
	}
	exit, isExit := errors.AsType[exitError](err)
	switch {
	case err == nil:
		return exitPass
	case !isExit && errors.Is(err, context.Canceled):
		complain("interrupted; nothing was changed")
		return exitInterrupted
	case !started:
		complain("%s", strings.Join(strings.Fields(err.Error()), " "))
		note("Run \"%s --help\" for usage.", cmd.CommandPath())
		return exitUsage
	case !isExit:
		exit = exitError{exitFail, err}
	}
	if exit.cause != nil {
		complain("%v", exit.cause)
	}
	return exit.code
}
