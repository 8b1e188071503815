package eval

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"exhibit/bundle"
	"exhibit/internal/base/files"
	"exhibit/internal/base/release"
	"exhibit/internal/triage"
	"exhibit/verifier/derive"
)

const format = 1

// File is the kind of file that holds a [Result].
var File = files.Kind{Name: "an evaluation", Mark: `{"exhibitEvaluation":`}

// JSON returns the result as one line.
func (r *Result) JSON() ([]byte, error) {
	line, err := json.Marshal(r, json.Deterministic(true))
	return append(line, '\n'), err
}

// ReadErrorRates returns the rates in an evaluation's file, if it measured the
// very configuration that is about to be run.
func ReadErrorRates(path string, running triage.Configuration) ([]bundle.ErrorRate, error) {
	text, err := files.ReadText(path, files.Small)
	if err != nil {
		return nil, err
	}
	rates, err := parseErrorRates(text, running)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rates, nil
}

// ErrEarlierRelease is wrapped for a rate that an upgrade has outdated, and nothing else.
var ErrEarlierRelease = errors.New("it was measured with an earlier release")

var errDamaged = errors.New("the evaluation is damaged; measure again")

func parseErrorRates(text []byte, running triage.Configuration) ([]bundle.ErrorRate, error) {
	var version struct {
		Format int `json:"exhibitEvaluation"`
	}
	switch err := json.Unmarshal(text, &version); {
	case err != nil || version.Format < 1:
		return nil, errors.New(`it is not an evaluation, or not a whole one; write one with "exhibit eval -o FILE"`)
	case version.Format > format:
		return nil, fmt.Errorf("the evaluation is in format %d, and this release reads format %d; measure again", version.Format, format)
	}
	var r Result
	if json.Unmarshal(text, &r, json.RejectUnknownMembers(true)) != nil {
		return nil, errDamaged
	}
	differences, asThen := r.differences(running), running
	asThen.Release = r.Configuration.Release
	if first := bundle.Sum(derive.ReleasedAs("exhibit-1").Canonical()); r.Configuration.Policy == first && running.Policy == bundle.Sum(derive.Released().Canonical()) {
		asThen.Policy = first // it was that release's own
	}
	if measured := r.Configuration.Release; r.differences(asThen) == nil && release.IsOlder(measured) && release.Compare(measured, release.First) >= 0 {
		return nil, fmt.Errorf("%w, %s", ErrEarlierRelease, measured)
	} else if differences != nil {
		return nil, fmt.Errorf("it was measured with %s, so it is not this run's error rate", strings.Join(differences, " and "))
	}
	var rates []bundle.ErrorRate
	// Holding out whole organisations tries far more unseen ones than folds of incidents do.
	for i, g := range []*Group{r.Seen, cmp.Or(r.HeldOut, r.Unseen)} {
		if g == nil {
			continue
		}
		rate := bundle.ErrorRate{
			Method: r.Method, Seen: i == 0, Synthetic: r.Synthetic, Incidents: g.Incidents, Wrong: g.Incidents - g.Agents.Accuracy.Count,
			Attacks: g.ClosedAmongAttacks.Of, Closed: g.Closed.Count, ClosedAttacks: g.ClosedAmongAttacks.Count,
		}
		if !rate.Valid() || g.Agents.Accuracy.Of != g.Incidents || g.Closed.Of != g.Incidents ||
			g.AttacksAmongClosed.Count != rate.ClosedAttacks || g.AttacksAmongClosed.Of != rate.Closed {
			return nil, errDamaged
		}
		rates = append(rates, rate)
	}
	if rates == nil {
		return nil, errDamaged
	}
	return rates, nil
}

func (r *Result) differences(running triage.Configuration) (list []string) {
	measured := r.Configuration
	if measured.Release != running.Release {
		list = append(list, fmt.Sprintf("another release (%.40q)", measured.Release))
	}
	if measured.Policy != running.Policy {
		list = append(list, "another policy")
	}
	if measured.Backend != running.Backend || measured.Model != running.Model {
		list = append(list, fmt.Sprintf("other agents (%.80q)", agentsOf(measured)))
	} else if measured.PromptVersion != running.PromptVersion || measured.CaseTokens != running.CaseTokens || measured.ReplyTokens != running.ReplyTokens {
		list = append(list, "other prompts, or other limits on the tokens of a case or a reply")
	}
	switch {
	case running.History == bundle.Digest{}:
		list = append(list, "a history, where this run has none")
	case measured.History == running.History:
	case r.Method != bundle.FixedHistory:
		list = append(list, "another history (the measurement holds for the one that is trained on just the same graded incidents)")
	default:
		list = append(list, "another history")
	}
	return list
}

func agentsOf(c triage.Configuration) string { return cmp.Or(c.Model, string(c.Backend)) }
