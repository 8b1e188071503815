package corpus

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"exhibit/verifier"
	"exhibit/verifier/chain"
	"exhibit/verifier/derive"
	"exhibit/verifier/timestamp"
	"exhibit/verifier/trust"
)

// A Vector is a file, what its reader brings, and what must come out.
type Vector struct {
	Listing
	Now time.Time
	// These are the contents of the listing's files, or nil for none.
	Data, Trust, Policy, Authority []byte
	Recordings                     []Recording
}

// A Recording is what one endpoint answered, by the request's body. Both have the id 1, and a call has no "input" beside its "data".
type Recording map[string]Answer

var (
	rpcID    = regexp.MustCompile(`^(\{"jsonrpc":"2\.0","id":)([0-9]+)`)
	rpcInput = regexp.MustCompile(`,"input":"0x[0-9a-f]*"`)
)

func recorded(body string) string {
	return rpcInput.ReplaceAllString(rpcID.ReplaceAllString(body, "${1}1"), "")
}

// Keep records an answer.
func (r Recording) Keep(request string, a Answer) {
	r[recorded(request)] = Answer{a.Status, rpcID.ReplaceAllString(a.Body, "${1}1")}
}

// To returns the answer to a request, with that request's id.
func (r Recording) To(request string) Answer {
	a := r[recorded(request)]
	a.Body = InReplyTo(request, a.Body)
	return a
}

// InReplyTo gives a reply that has the id 1 that of a request.
func InReplyTo(request, reply string) string {
	if theirs, ours := rpcID.FindStringSubmatch(request), rpcID.FindStringSubmatch(reply); theirs != nil && ours != nil && ours[2] == "1" {
		return theirs[0] + reply[len(ours[0]):]
	}
	return reply
}

// An Answer is an HTTP response. The status 0 stands for none.
type Answer struct {
	Status int    `json:"status"`
	Body   string `json:"body"`
}

// Replies answers a round of requests from the recordings.
func (v *Vector) Replies(requests []chain.Request) (replies []chain.Reply) {
	for _, r := range requests {
		answer := v.Recordings[r.Endpoint].To(r.Body)
		replies = append(replies, chain.Reply{Request: r, Status: answer.Status, Result: answer.Body})
	}
	return replies
}

// Asks reports whether the vector's reader has a witness for a chain.
func (l *Listing) Asks() bool { return len(l.Endpoints) > 0 || l.BlockHash != "" }

// Witnesses returns the reader's. names are the endpoints', or else they are numbered.
func (l *Listing) Witnesses(names ...string) (w chain.Witnesses, err error) {
	for w.Endpoints = slices.Clone(names); len(w.Endpoints) < len(l.Endpoints); {
		w.Endpoints = append(w.Endpoints, fmt.Sprintf("node-%d.test", len(w.Endpoints)+1))
	}
	if l.Contract != "" {
		err = w.Contract.UnmarshalText([]byte(l.Contract))
	}
	if l.BlockHash != "" && err == nil {
		w.Blocks = make([]chain.Hash, 1)
		err = w.Blocks[0].UnmarshalText([]byte(l.BlockHash))
	}
	return w, err
}

// Options returns what the vector's reader brings, with its endpoints already asked.
func (v *Vector) Options(endpointNames ...string) (o verifier.Options, err error) {
	o = verifier.Options{Now: v.Now, AllowWithheld: v.AllowWithheld, BundleOnly: v.BundleOnly}
	if v.Trust != nil {
		o.Trust, err = trust.Parse(v.Trust, time.UTC)
	}
	if v.Policy != nil && err == nil {
		o.Policies = make([]*derive.Policy, 1)
		o.Policies[0], err = derive.ParsePolicy(v.Policy)
	}
	if v.Authority != nil && err == nil {
		o.Authorities, err = timestamp.ParseRoots(v.Authority)
	}
	if v.Asks() && err == nil {
		o.Chain, err = v.inquire(endpointNames)
	}
	if err != nil {
		return o, fmt.Errorf("the reader of %s: %w", v.Name, err)
	}
	return o, nil
}

func (v *Vector) inquire(names []string) (*chain.Inquiry, error) {
	w, err := v.Witnesses(names...)
	q := chain.NewInquiry(w)
	verifier.Verify(v.Data, verifier.Options{Chain: q})
	for requests := q.Requests(); len(requests) > 0; requests = q.Requests() {
		for _, reply := range v.Replies(requests) {
			q.Take(reply)
		}
	}
	return q, err
}

// Mismatch says how a report differs from what the vector asks, or is "".
func (l *Listing) Mismatch(r *verifier.Report) string {
	if r.Result != l.Result {
		return fmt.Sprintf("the result is %s, not %s", r.Result, l.Result)
	}
	want := map[string]verifier.Result{l.Check: l.Result}
	maps.Copy(want, l.Also)
	for id, result := range want {
		if c := r.Check(id); id != "" && (c == nil || c.Result != result) {
			return fmt.Sprintf("the %s check is not %s", id, result)
		}
	}
	if l.Outcome != "" && (r.Anchor == nil || r.Anchor.Outcome != l.Outcome) {
		return fmt.Sprintf("the anchor's outcome is not %s", l.Outcome)
	}
	if !r.ExistedBy.Equal(l.ExistedBy) {
		return fmt.Sprintf("it existed by %v, not %v", r.ExistedBy, l.ExistedBy)
	}
	return ""
}
