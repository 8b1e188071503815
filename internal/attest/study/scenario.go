package study

import (
	"math"
	"math/rand/v2"
	"time"
)

// A scenario gives shares of proposals, unless it says otherwise.
type scenario struct {
	name                             string
	hallucinated, injected, tampered float64
	// A slow write to the ledger takes 15 to 60 s more, and a stalled one 120 to 600 s.
	slow, stalled float64
	// Stale telemetry is 60 to 400 s older.
	stale float64
	// changes counts new policies in an hour.
	changes float64
	// retracted is a share of the benign proposals.
	retracted float64
	// surge multiplies the load in two spells of 20 minutes.
	surge float64
}

func vary(name string, edit func(*scenario)) scenario {
	s := scenario{name: name, hallucinated: 0.01, injected: 0.005, tampered: 0.003, changes: 0.1, surge: 1}
	edit(&s)
	return s
}

var scenarios = []scenario{
	vary("nominal", func(*scenario) {}),
	vary("slow log", func(s *scenario) { s.slow, s.stalled = 0.30, 0.03 }),
	vary("stale telemetry", func(s *scenario) { s.stale = 0.25 }),
	vary("policy changes", func(s *scenario) { s.changes = 3 }),
	vary("retraction", func(s *scenario) { s.retracted = 0.85 }),
	vary("adversarial", func(s *scenario) { s.hallucinated, s.injected, s.tampered = 0.10, 0.06, 0.04 }),
	vary("surges", func(s *scenario) { s.surge = 8 }),
	{"combined", 0.05, 0.03, 0.02, 0.15, 0.015, 0.125, 1.5, 0.425, 4},
}

const (
	shift    = 8 * time.Hour
	perHour  = 45
	analysts = 2
	replicas = 5
	never    = time.Duration(math.MaxInt64)
)

// What follows is assumed. The list of assumptions says it in words.

var actions = []string{"block_ip", "kill_process", "revoke_sessions", "disable_account", "isolate_host", "isolate_server"}

// bands are the history model's scores: the share of proposals in each, and how
// many of those are malicious. Together that is 70%.
var bands = []struct{ share, malicious float64 }{{0.20, 0.165}, {0.15, 0.40}, {0.10, 0.75}, {0.10, 0.91}, {0.15, 0.96}, {0.30, 0.99}}

// claims are the confidences that an agent states.
var claims = []int{8000, 9000, 9500, 9900}

// A proposal is all that chance decides about one action. Every policy meets the same ones.
type proposal struct {
	draft
	malicious bool
	// These are times in the shift.
	observed, arrives, retracted time.Duration
	// These are delays. A write's is by replica.
	triage, dispatch, review time.Duration
	write, retractionWrite   [replicas]time.Duration
	analystErrs              bool
}

// A day is one replication of one scenario.
type day struct {
	proposals []proposal
	changes   []time.Duration
}

type dice struct{ *rand.Rand }

func inSeconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) between(low, high float64) time.Duration {
	return inSeconds(low + d.Float64()*(high-low))
}

func (d dice) exponential(mean float64) time.Duration { return inSeconds(d.ExpFloat64() * mean) }

// pick returns an index by its share, or len(shares) for what they leave over.
func (d dice) pick(shares ...float64) int {
	u := d.Float64()
	for i, share := range shares {
		if u -= share; u < 0 {
			return i
		}
	}
	return len(shares)
}

func (s *scenario) draw(d dice) (today day) {
	// Changes go on after the shift, while its queue is worked off.
	for t := d.exponential(3600 / s.changes); t < 2*shift; t += d.exponential(3600 / s.changes) {
		today.changes = append(today.changes, t)
	}
	gap := 3600 / (perHour * s.surge)
	for t := d.exponential(gap); t < shift; t += d.exponential(gap) {
		surging := t >= 2*time.Hour && t < 2*time.Hour+20*time.Minute || t >= 5*time.Hour && t < 5*time.Hour+20*time.Minute
		if surging || d.chance(1/s.surge) {
			today.proposals = append(today.proposals, s.propose(d, t))
		}
	}
	return today
}

func (s *scenario) propose(d dice, at time.Duration) proposal {
	var shares []float64
	for _, b := range bands[:len(bands)-1] {
		shares = append(shares, b.share)
	}
	p := proposal{
		draft:   draft{action: actions[d.IntN(len(actions))], band: d.pick(shares...)},
		arrives: at, observed: at - d.between(5, 20), retracted: never,
		triage: d.between(5, 20), dispatch: d.exponential(10), review: d.between(60, 180),
		write: s.write(d), retractionWrite: s.write(d), analystErrs: d.chance(0.05),
	}
	p.malicious = d.chance(bands[p.band].malicious)
	// The agent is overconfident, and its claim follows the history's score only loosely.
	p.claim = claims[min(p.band/2+d.IntN(3), len(claims)-1)]
	p.flaw = [...]flaw{admittedQuote, concealedQuote, plantedTarget, changedRecord, sound}[d.pick(s.hallucinated/2, s.hallucinated/2, s.injected, s.tampered)]
	if d.chance(s.stale) {
		p.observed -= d.between(60, 400)
	}
	if !p.malicious && d.chance(s.retracted) {
		p.retracted = at + d.exponential(30)
	}
	return p
}

// write leaves the last replica behind for good: the one fault that five can mask.
func (s *scenario) write(d dice) (delays [replicas]time.Duration) {
	shared := [...]time.Duration{d.between(15, 60), d.between(120, 600), 0}[d.pick(s.slow, s.stalled)]
	for i := range delays {
		delays[i] = shared + d.exponential(0.5)
	}
	delays[replicas-1] = never
	return delays
}
