package windows

import (
	"context"
	"io"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// A container gives each entry of a file as a row of fields, in stretches.
type container func(ctx context.Context, f *evidence.File, out *evidence.Sink, use useRow) error

type useRow = func(out *evidence.Sink, position string, row []bundle.Field) error

// A parser turns a row into events. It returns none for a row that is meant to be skipped.
type parser func(row fields) ([]event, error)

// A reader is one container and one parser of its rows.
type reader struct {
	format string
	// open returns nil if the file does not start as the container does.
	open  func(f *evidence.File) container
	parse parser
	// inOrder, if set, wraps parse for one file whose rows refer to those before them.
	inOrder func(parse parser, out *evidence.Sink) parser
}

func (r reader) Format() string { return r.format }

const (
	// sampled is how many entries decide a format, so that one odd entry cannot keep the rules from a whole log.
	sampled = 16
	// mostUndecided bounds the entries that say nothing either way, such as Splunk's previews.
	mostUndecided = 100_000
)

// Recognises accepts a file if at least half of its first entries parse.
func (r reader) Recognises(f *evidence.File) bool {
	rows := r.open(f)
	if rows == nil {
		return false
	}
	var ours, others, undecided int
	_ = rows(context.Background(), f, new(evidence.Sink), func(_ *evidence.Sink, _ string, row []bundle.Field) error {
		switch events, err := r.parse(row); {
		case err == nil && (len(events) == 0 || events[0].mayBeForeign):
			undecided++
		case err == nil && events[0].isKnown() && events[0].header[provider] != "Linux-Sysmon":
			ours++
		default:
			others++
		}
		if ours+others == sampled || undecided == mostUndecided {
			return io.EOF
		}
		return nil
	})
	return ours > 0 && ours >= others
}

func (r reader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	rows := r.open(f)
	if rows == nil {
		return errNotEvent
	}
	parse, order := r.parse, r.dayOrder(ctx, f, rows)
	if r.inOrder != nil {
		schedule := out.Schedule
		defer func() { out.Schedule = schedule }()
		parse, out.Schedule = r.inOrder(parse, out), nil
	}
	return rows(ctx, f, out, func(out *evidence.Sink, position string, row []bundle.Field) error {
		events, err := parse(row)
		if err != nil {
			out.Lose(position, err)
			return nil
		}
		if len(events) == 0 {
			out.Skipped++
		}
		for i := range events {
			if events[i].order == evidence.EitherOrder {
				events[i].order = order
			}
			if err := events[i].emit(position, out); err != nil {
				return err
			}
		}
		return nil
	})
}

// dayOrder looks ahead for a date that shows whether the file has its days or its months first.
// It stops at once in a file whose dates are of another form.
func (r reader) dayOrder(ctx context.Context, f *evidence.File, rows container) (order evidence.DateOrder) {
	others := 0
	_ = rows(ctx, f, new(evidence.Sink), func(_ *evidence.Sink, _ string, row []bundle.Field) error {
		isYearLast := false
		if events, _ := r.parse(row); len(events) > 0 && events[0].order == evidence.EitherOrder {
			order, isYearLast = orderOf(string(events[0].header[timeCreated]))
		}
		if !isYearLast {
			others++
		}
		if order != evidence.EitherOrder || others == sampled {
			return io.EOF
		}
		return nil
	})
	return order
}

func openJSON(f *evidence.File) container {
	if !evidence.MayBeJSON(f) {
		return nil
	}
	return evidence.EachFlatInStretches
}

// A finder tells a file's entries apart.
type finder = func(add func(position string, entry []byte) error, lose func(position string, cause error)) error

// eachRow finds a file's entries with find, and turns each into a row with decode.
func eachRow(out *evidence.Sink, find finder, decode func(entry []byte) ([]bundle.Field, error), use useRow) error {
	return evidence.EachFoundInStretches(out, find, func(out *evidence.Sink, position string, entry []byte) error {
		row, err := decode(entry)
		if err != nil {
			out.Lose(position, err)
			return nil
		}
		return use(out, position, row)
	})
}
