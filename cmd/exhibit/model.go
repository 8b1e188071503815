package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"exhibit/internal/base/display"
	"exhibit/internal/llm"
	"exhibit/internal/llm/recording"
	"exhibit/internal/triage"
	"exhibit/internal/triage/model"
)

const modelKeyVariable = "EXHIBIT_MODEL_KEY"

// An asker is the language model of a run or an evaluation, if one was named.
type asker struct {
	config                  llm.Config
	caseTokens, replyTokens int
	recordings              string
	dryRun                  bool
	// flags are those that mean nothing without --model.
	flags *pflag.FlagSet

	// client is nil without --model.
	client *llm.Client
	stores []*recording.Store
	warned sync.Map
}

func (a *asker) addFlags(c *cobra.Command) {
	f := pflag.NewFlagSet("model", pflag.ContinueOnError)
	f.StringVar(&a.config.Model, "model", "", "send the evidence to the language model of this `NAME`; any key goes in $"+modelKeyVariable)
	f.StringVar(&a.config.URL, "model-url", "", "the `URL` of the model's server; there is no default")
	f.StringVar((*string)(&a.config.API), "model-api", "", "the server's `API`: openai or anthropic (default: told from the URL)")
	f.DurationVar(&a.config.Timeout, "model-timeout", llm.DefaultTimeout, "wait this `TIME` for one reply")
	f.IntVar(&a.config.Parallel, "parallel", llm.DefaultParallel, "put `N` cases to the model at once")
	f.IntVar(&a.config.RunTokens, "run-tokens", 0, "stop before paying for more than `N` tokens in all (default: no limit)")
	f.IntVar(&a.caseTokens, "case-tokens", model.DefaultCaseTokens, "let a case use `N` tokens, and then fall back; 0 is no limit")
	f.IntVar(&a.replyTokens, "reply-tokens", llm.DefaultMaxOutput, "let a reply take `N` tokens, reasoning included")
	f.Var(fileFlag{&a.recordings}, "recordings", "keep the model's replies in this `FOLDER`, to resume from (default: in your cache folder)")
	a.flags = f
	c.Flags().AddFlagSet(f)
	c.Flags().BoolVar(&a.dryRun, "dry-run", false, "show what would be sent where, and about how many tokens; send and write nothing")
}

// configure puts the model into the settings. It makes no request and no file.
func (a *asker) configure(s *triage.Settings) (err error) {
	if !a.flags.Changed("model") {
		a.flags.VisitAll(func(f *pflag.Flag) {
			if f.Changed {
				err = usage(fmt.Errorf("--%s needs --model NAME", f.Name))
			}
		})
		return err
	}
	switch {
	case a.config.URL == "":
		return usage(errors.New("--model needs --model-url URL: there is no default, so that evidence goes only where you say"))
	case a.config.Parallel < 1 || a.replyTokens < 1 || a.config.Timeout <= 0:
		return usage(errors.New("--parallel, --reply-tokens and --model-timeout must be more than 0"))
	case a.caseTokens < 0 || a.config.RunTokens < 0:
		return usage(errors.New("--case-tokens and --run-tokens must be 0 or more"))
	}
	a.config.Key, a.config.Warn = os.Getenv(modelKeyVariable), a.warn
	if a.client, err = llm.NewClient(a.config); err != nil {
		return usage(err)
	}
	s.Model = &model.Config{Model: a.config.Model, CaseTokens: a.caseTokens, MaxOutput: a.replyTokens}
	s.Parallel = a.config.Parallel
	return nil
}

// warn tells of each kind of failure once.
func (a *asker) warn(failure llm.Failure, detail string) {
	if _, told := a.warned.LoadOrStore(failure, true); !told {
		note("A request to the model failed: %s", strings.TrimSuffix(string(failure)+": "+detail, ": "))
	}
}

// record returns a source that keeps its replies in a part of the folder of recordings.
func (a *asker) record(part string) (llm.Source, error) {
	store, err := recording.Open(filepath.Join(a.recordings, part), a.client)
	if err != nil {
		return nil, fmt.Errorf("%w; name another with --recordings", err)
	}
	a.stores = append(a.stores, store)
	return store, nil
}

// placeRecordings chooses the folder for the recordings: the user's, or else a default that is particular to these paths.
func (a *asker) placeRecordings(paths ...string) (err error) {
	if a.recordings == "" {
		if a.recordings, err = recording.DefaultFolder(paths...); err != nil {
			return fmt.Errorf("%w; name a folder with --recordings", err)
		}
	}
	return nil
}

func (a *asker) tellCost(tell func(string, ...any)) {
	reused, spent := 0, a.client.Spent()
	for _, store := range a.stores {
		reused += store.Reused()
	}
	tell("Model:  %s. Tokens paid for: %s in, %s out. Recorded replies used again: %s",
		llm.PublicName(a.config.Model), display.Number(spent.Input), display.Number(spent.Output), display.Number(reused))
	tell("Its replies hold evidence, and are kept in %s", a.recordings)
}

// explain says how to go on after an error that stopped the run.
func (a *asker) explain(err error) error {
	if err == nil || a.client == nil {
		return err
	}
	a.tellCost(note)
	for cause, hint := range map[error]string{
		llm.ErrKey:         "Check $" + modelKeyVariable,
		llm.ErrModel:       "Check --model and --model-url",
		llm.ErrUnreachable: "Check --model-url and the server",
		llm.ErrQuota:       "Wait, or see to the account",
		llm.ErrRunBudget:   "Allow more with --run-tokens if need be",
	} {
		if errors.Is(err, cause) {
			return fmt.Errorf("%w. %s, and run the command again: it resumes from the recorded replies", err, hint)
		}
	}
	return err
}
