package triage

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence/intake"
	"exhibit/internal/triage/examiner"
	"exhibit/internal/triage/tools"
)

// The tools with which an assistant adds to a case.
const (
	AddFinding    = "add_finding"
	RefuteFinding = "refute_finding"
	Conclude      = "conclude"
	// unknownTool is sealed in place of the name of a tool that does not exist, since the assistant's own word could be evidence.
	unknownTool = "unknown"
)

// The limits of one session.
const (
	MostCalls        = 5000
	longestArguments = 256 << 10
)

// A Session is one assistant's investigation of a case. Its replies depend only on the case, its originals
// and the calls so far, so a replay can hold each to the sealed one. It is not safe for concurrent use.
type Session struct {
	*Examination
	box *tools.Box
	// work is all the work that was accepted so far, and now is the case with that work applied.
	work      examiner.Work
	now       *bundle.Case
	exchanges []Exchange
}

// An Exchange is a call and its reply.
type Exchange struct {
	Tool      string
	Arguments bundle.Text
	Reply     bundle.Text
	// Records are those that the reply shows.
	Records []int
	Refused bool
}

// Writes reports whether a tool adds to the case.
func Writes(tool string) bool { return tool == AddFinding || tool == RefuteFinding || tool == Conclude }

// IsTool reports whether a session has a tool of that name.
func IsTool(name string) bool {
	return Writes(name) || slices.ContainsFunc(tools.Served, func(t tools.Tool) bool { return t.Name == name })
}

// Session starts an assistant's session, which the caller must close.
func (e *Examination) Session(ctx context.Context) (_ *Session, err error) {
	var rest *intake.Rest
	if e.originals != nil {
		if rest, err = e.originals(); err != nil {
			return nil, err
		}
	}
	const standing = "A sealed case. Every call and reply of this session is sealed in its next revision. " +
		"These tools show the case as it was when the session began, without what you have added since."
	// The tools must give the same replies on the sealed case as on the case that a replay makes again. The sealed gate
	// depended on earlier revisions, so the tools show the gate that the next revision will have: review.
	shown := *e.Case
	shown.Gate = bundle.Gate{Route: bundle.Review}
	for _, step := range []any{&shown.Intake, &shown.Detection, &shown.Correlation, &shown.Investigation, &shown.Triage, &shown.Remediation, &shown.Challenge} {
		fillLists(reflect.ValueOf(step))
	}
	return &Session{Examination: e, box: tools.Open(ctx, &shown, rest, e.Policy, standing), work: examiner.Work{Originals: rest != nil}, now: e.Case}, nil
}

// fillLists puts an empty list in place of each nil one. The two are sealed alike, and a reply's JSON tells them apart.
func fillLists(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && !v.IsNil():
		fillLists(v.Elem())
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				fillLists(field)
			}
		}
	case kind != reflect.Slice || v.Type().Elem().Kind() == reflect.Uint8:
	case v.IsNil():
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	default:
		for i := range v.Len() {
			fillLists(v.Index(i))
		}
	}
}

// HasOriginals reports whether the tools reach the records that the case did not keep.
func (s *Session) HasOriginals() bool { return s.work.Originals }

// Close ends the reading of the originals.
func (s *Session) Close() { s.box.Close() }

// Len counts the calls.
func (s *Session) Len() int { return len(s.exchanges) }

// Call answers a call, and records the exchange, even if the answer is a refusal. After an error, nothing is recorded.
// If keep is not nil, it is first called to save the exchange.
func (s *Session) Call(ctx context.Context, tool string, arguments []byte, keep func(Exchange) error) (x Exchange, err error) {
	if s.Len() >= MostCalls && tool != Conclude || s.Len() >= MostCalls+10 {
		return x, fmt.Errorf("a session takes %d calls; conclude this one, and the next starts", MostCalls)
	}
	if tool != unknownTool && !IsTool(tool) {
		tool, arguments = unknownTool, tools.Encode(map[string]string{"tool": tool, "arguments": string(arguments)})
	}
	x = Exchange{Tool: tool, Arguments: bundle.Text(arguments[:min(len(arguments), longestArguments)])}
	work, now := s.work, s.now
	if Writes(tool) {
		work, now, err = s.write(ctx, &x)
	} else {
		var result tools.Result
		result, err = s.box.Call(ctx, tool, []byte(x.Arguments))
		x.Reply, x.Records, x.Refused = bundle.Text(result.JSON), result.Records, result.Refused
	}
	if err == nil && keep != nil {
		err = keep(x)
	}
	if err == nil {
		s.work, s.now, s.exchanges = work, now, append(s.exchanges, x)
	}
	return x, err
}

// Restore takes in an exchange that was saved.
func (s *Session) Restore(x Exchange) error {
	if Writes(x.Tool) && !x.Refused {
		work, err := s.with(x)
		if err != nil {
			return err
		}
		s.work = work
	}
	s.exchanges = append(s.exchanges, x)
	return nil
}

// with returns the work with what a call adds to it.
func (s *Session) with(x Exchange) (w examiner.Work, err error) {
	w = s.work
	switch arguments := string(x.Arguments); x.Tool {
	case AddFinding:
		w.Findings = append(slices.Clone(w.Findings), examiner.Finding{})
		err = examiner.Decode(arguments, &w.Findings[len(w.Findings)-1])
	case RefuteFinding:
		w.Refute = append(slices.Clone(w.Refute), examiner.Ruling{})
		err = examiner.Decode(arguments, &w.Refute[len(w.Refute)-1])
	default:
		var said struct {
			Title   examiner.Text     `yaml:"title"`
			Summary examiner.Text     `yaml:"summary"`
			Label   bundle.Label      `yaml:"label"`
			Reasons examiner.Text     `yaml:"reasons"`
			Actions []examiner.Action `yaml:"actions"`
		}
		err = examiner.Decode(arguments, &said)
		w.Title, w.Summary, w.Label, w.Reasons, w.Actions = said.Title, said.Summary, said.Label, said.Reasons, said.Actions
	}
	if err == nil && len(w.String()) > examiner.LongestFile-2*examiner.LongestSummary && x.Tool != Conclude {
		err = errors.New("the session holds as much work as it can; conclude it, and the next starts")
	}
	return w, err
}

// write fills in the reply, and returns the work and the case as they will then be.
func (s *Session) write(ctx context.Context, x *Exchange) (examiner.Work, *bundle.Case, error) {
	refuse := func(reasons ...string) (examiner.Work, *bundle.Case, error) {
		x.Reply, x.Refused = bundle.Text(tools.Encode(map[string]any{"accepted": false, "problems": reasons})), true
		return s.work, s.now, nil
	}
	w, err := s.with(*x)
	if err != nil {
		return refuse(err.Error())
	}
	c, err := s.Apply(ctx, Contribution{Author: bundle.ByAssistant, Work: bundle.Text(w.String())})
	if problems, isRefused := errors.AsType[examiner.Problems](err); isRefused {
		// The assistant sent a single item, so the item's place in the work's list would mean nothing to it.
		return refuse(each(problems, func(p string) string {
			for _, item := range []string{examiner.Item("findings", len(w.Findings)-1), examiner.Item("refute", len(w.Refute)-1)} {
				p = strings.TrimPrefix(strings.TrimPrefix(p, item+", "), item+": ")
			}
			return p
		})...)
	} else if err != nil {
		return w, nil, err
	}
	reply, findings := map[string]any{"accepted": true}, c.Findings()
	switch x.Tool {
	case AddFinding:
		if len(findings) == len(s.now.Findings()) {
			return refuse("the case has that finding already")
		}
		f := findings[len(findings)-1]
		reply["finding"], reply["status"], reply["votes"] = len(findings), f.Status, each(f.Votes, func(v bundle.Vote) string { return string(v.Reason.Value) })
	case RefuteFinding:
		reply["status"], reply["note"] = findings[w.Refute[len(w.Refute)-1].Finding-1].Status, "Your dispute is recorded for a human. It does not change the finding's weight."
	default:
		reply["label"], reply["simulatedActions"], reply["gate"] = c.Triage.Label, c.ActionNames(), c.Gate.Route
		if reply["note"] = "The work is sealed, for a human to review. A further call starts a new session on that revision."; len(c.Records) > len(s.Case.Records) {
			reply["renumbered"] = fmt.Sprintf("The records above %d have new numbers there.", len(s.Case.Records))
		}
	}
	x.Reply = bundle.Text(tools.Encode(reply))
	return w, c, nil
}

// Result returns the case with the session in it. name is what the assistant's client calls itself.
func (s *Session) Result(ctx context.Context, name bundle.Text) (*bundle.Case, error) {
	given := Contribution{Author: bundle.ByAssistant, Name: name, Work: bundle.Text(s.work.String())}
	for _, x := range s.exchanges {
		given.Saw = append(given.Saw, x.Records...)
		given.Calls = append(given.Calls, bundle.Call{Tool: x.Tool, Prompt: bundle.Hold(x.Arguments), Reply: bundle.Hold(x.Reply)})
	}
	return s.Apply(ctx, given)
}
