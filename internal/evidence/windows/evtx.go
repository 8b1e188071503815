package windows

import (
	"context"

	"exhibit/bundle"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/windows/evtx"
)

type evtxReader struct{}

// Selects marks the reader as [evidence.Selective], because deleted events stay in the unused end of a chunk.
func (evtxReader) Selects() {}

func (evtxReader) Format() string { return "Windows event log (EVTX)" }

func (evtxReader) Recognises(f *evidence.File) bool { return evtx.IsLog(f) }

func (evtxReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	log, err := evtx.Open(f, f.Size())
	for part := 0; err == nil && part < log.Parts(); part++ {
		if err = ctx.Err(); err == nil {
			err = out.Stretch(func(out *evidence.Sink) error { return readPart(log, part, out) })
		}
	}
	return err
}

func readPart(log *evtx.Log, part int, out *evidence.Sink) error {
	var e event
	return log.ReadPart(part, evtx.Visitor{
		Damage: out.Lose,
		Event: func(position string, values []evtx.Value) error {
			e = event{data: e.data[:0]}
			for _, v := range values {
				p, known := v.Path.Note.(*place)
				if !known {
					p = new(placeOf(v.Path.Text))
					v.Path.Note = p
				}
				e.addAt(p, bundle.Text(v.Text))
			}
			return e.emit(position, out)
		},
	})
}
