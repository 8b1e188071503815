package examiner

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/detect/claim"
	"exhibit/internal/evidence/intake"
	"exhibit/verifier/derive"
)

// Originals returns the records that a large case did not keep. It is called only when they are needed.
type Originals func() (*intake.Rest, error)

// A Finder looks up quotes in one case, and in its originals.
type Finder struct {
	view *claim.View
	// originals is nil if they were not given.
	originals Originals
	// unkept has the records that were fetched from the originals, by number. placed has their numbers, by file and position.
	unkept map[int]*bundle.Record
	placed map[place][]int
}

type place struct {
	source   int
	position Text
}

// NewFinder takes a case that must not change while it is in use. originals may be nil.
func NewFinder(c *bundle.Case, p *derive.Policy, originals Originals) *Finder {
	return &Finder{view: &claim.View{Case: c, Policy: p}, originals: originals, unkept: map[int]*bundle.Record{}, placed: map[place][]int{}}
}

// Record returns a record that the case keeps or that Fetch has read from the originals, or else nil.
func (f *Finder) Record(n int) *bundle.Record {
	if r := f.view.Case.Record(n); r != nil {
		return &r.Value
	}
	return f.unkept[n]
}

// Fetch reads from the originals the records that some quotes name and the case does not keep.
func (f *Finder) Fetch(ctx context.Context, quotes []Quote) error {
	read, _, kept := f.view.Case.Counts()
	if f.originals == nil || read == kept {
		return nil
	}
	var numbers []int
	sought := map[int]map[Text]bool{}
	for _, q := range quotes {
		if kept < q.Record && q.Record <= read && f.unkept[q.Record] == nil {
			numbers = append(numbers, q.Record)
		}
		if q.File == "" || len(f.candidates(q)) > 0 {
			continue
		}
		for _, source := range f.sources(q.File) {
			if sought[source] == nil {
				sought[source] = map[Text]bool{}
			}
			sought[source][q.Position] = true
		}
	}
	if len(numbers)+len(sought) == 0 {
		return nil
	}
	rest, err := f.originals()
	if err != nil {
		return err
	}
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	records, err := rest.Fetch(ctx, numbers)
	for i := range records {
		f.unkept[numbers[i]] = &records[i]
	}
	for source, positions := range sought {
		if err == nil {
			err = f.seek(ctx, rest.Of(source), positions)
		}
	}
	return err
}

func (f *Finder) seek(ctx context.Context, rest *intake.Rest, positions map[Text]bool) error {
	return rest.Each(ctx, func(r *bundle.Record) bool {
		return positions[Text(r.Position)] || positions[numberIn(r.Position)]
	}, func(n int, r bundle.Record) {
		f.unkept[n] = &r
		for _, position := range []Text{Text(r.Position), numberIn(r.Position)} {
			f.placed[place{r.Source, position}] = append(f.placed[place{r.Source, position}], n)
		}
	})
}

// numberIn lets 12 stand for "line 12".
func numberIn(position bundle.Text) Text {
	_, rest, _ := strings.Cut(string(position), " ")
	return Text(rest)
}

// sources returns the files with that name or, failing that, whose path ends so.
func (f *Finder) sources(name Text) []int {
	var same, ending []int
	slashed := "/" + strings.ReplaceAll(string(name), `\`, "/")
	for i, s := range f.view.Case.Intake.Sources {
		switch own := string(s.File.Value.Name); {
		case own == string(name):
			same = append(same, i+1)
		case strings.HasSuffix("/"+own, slashed), strings.HasSuffix(slashed, "/"+own):
			ending = append(ending, i+1)
		}
	}
	if same != nil {
		return same
	}
	return ending
}

// candidates returns the records at a quote's file and position. An export's entry can give several.
func (f *Finder) candidates(q Quote) (numbers []int) {
	sources := f.sources(q.File)
	for i := range f.view.Case.Records {
		if r := f.view.Record(i + 1); slices.Contains(sources, r.Source) && (Text(r.Position) == q.Position || numberIn(r.Position) == q.Position) {
			numbers = append(numbers, i+1)
		}
	}
	for _, source := range sources {
		numbers = append(numbers, f.placed[place{source, q.Position}]...)
	}
	return numbers
}

// Find returns the quote if it holds, and otherwise says why not. Call [Finder.Fetch] first.
// A record of the originals has the number that the tools give it.
func (f *Finder) Find(q Quote) (_ claim.Quote, problem string) {
	numbers, problem := f.named(q)
	if problem != "" {
		return claim.Quote{}, problem
	}
	for _, n := range numbers {
		found := claim.Quote{Record: n, Field: bundle.Text(q.Field), Value: bundle.Text(q.Value), Offset: q.Offset}
		if found, holds := claim.Locate(f.view.Policy, f.Record(n), found); holds {
			return found, ""
		}
	}
	return claim.Quote{}, f.whyNot(numbers[0], q)
}

func (f *Finder) named(q Quote) (numbers []int, problem string) {
	read, _, kept := f.view.Case.Counts()
	advice := ""
	if kept < read && f.originals == nil {
		advice = fmt.Sprintf(". The case keeps %d of %d records; to quote any other, name its originals after the bundle", kept, read)
	}
	switch isPlaced := q.File != "" || q.Position != ""; {
	case q.Record != 0 && isPlaced, q.Record == 0 && (q.File == "" || q.Position == ""):
		return nil, "it must name either its record, or its file and its position"
	case !isPlaced && f.Record(q.Record) == nil:
		return nil, fmt.Sprintf("there is no record %d%s", q.Record, advice)
	case !isPlaced:
		return []int{q.Record}, ""
	}
	all, sources := f.view.Case.Intake.Sources, f.sources(q.File)
	nameOf := func(source int) bundle.Text { return all[source-1].File.Value.Name }
	if len(sources) == 0 {
		return nil, fmt.Sprintf("the case has no file %.200q", q.File)
	} else if at := slices.IndexFunc(sources, func(s int) bool { return nameOf(s) != nameOf(sources[0]) }); at >= 0 {
		return nil, fmt.Sprintf("%.200q may be %.200q or %.200q; give its whole name", q.File, nameOf(sources[0]), nameOf(sources[at]))
	}
	if numbers = f.candidates(q); len(numbers) > 0 {
		return numbers, ""
	}
	if at := slices.IndexFunc(f.view.Case.Records, func(r bundle.Part[bundle.Record]) bool { return r.Value.Source == sources[0] }); at >= 0 {
		advice = fmt.Sprintf(" (a position there reads like %.80q)%s", f.view.Record(at+1).Position, advice)
	}
	return nil, fmt.Sprintf("%.200q has no record at %.80q%s", q.File, q.Position, advice)
}

// whyNot says what the record holds instead.
func (f *Finder) whyNot(n int, q Quote) string {
	const mostNames = 60
	r, limits := f.Record(n), f.view.Policy.Quotes
	var names []string
	var held *bundle.Field
	elsewhere := ""
	for i, field := range r.Fields {
		hasValue := q.Value != "" && strings.Contains(string(field.Value), string(q.Value))
		if Text(field.Name) == q.Field && (held == nil || hasValue) {
			held = &r.Fields[i]
		} else if hasValue && elsewhere == "" {
			elsewhere = fmt.Sprintf(". Its field %.80q has that value", field.Name)
		}
		if name := fmt.Sprintf("%.80q", field.Name); len(names) < mostNames && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if held == nil {
		return fmt.Sprintf("record %d has no field %.80q. Its fields are %s%s", n, q.Field, strings.Join(names, ", "), elsewhere)
	}
	holds := fmt.Sprintf("record %d has %.80q = %.600q", n, held.Name, held.Value)
	if len(held.Value) > 600 {
		holds += fmt.Sprintf(" (%d bytes in all)", len(held.Value))
	}
	switch {
	case q.Value == "":
		return "the quote has no value; " + holds
	case !strings.Contains(string(held.Value), string(q.Value)):
		return fmt.Sprintf("%.200q is not there; %s%s", q.Value, holds, elsewhere)
	case Text(held.Value) == q.Value && q.Offset == nil:
		return holds + ", which stands for no value and so shows nothing"
	case len(held.Value) < limits.LongText:
		return holds + ", and so short a value must be quoted whole"
	}
	return fmt.Sprintf("%s. An excerpt must have %d letters or digits, and must not cut a word, a name or an address", holds, limits.ShortestExcerpt)
}
