package incident

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// A script that saves whatever an API answers also saves empty replies and errors. Neither is a record. An empty reply
// hides nothing, but an error hides all that was asked for.

// EmptyFormat is the format of a reply whose list has no entry.
const EmptyFormat = "empty reply of an API"

const longestReply = 64 << 10

// onlyEntry returns the fields of a short file's one entry, or nil if it has none. whole is true if there is no second
// entry and no damage.
func onlyEntry(ctx context.Context, f *evidence.File, out *evidence.Sink) (fields []bundle.Field, whole bool) {
	if f.Size() > longestReply || !bytes.HasPrefix(bytes.TrimSpace(evidence.Head(f.Text(), 256)), []byte("{")) {
		return nil, false
	}
	entries := 0
	err := evidence.EachFlat(ctx, f, out, func(_ string, found []bundle.Field) error {
		if fields, entries = found, entries+1; entries > 1 || len(found) == 0 {
			return io.EOF
		}
		return nil
	})
	return fields, err == nil && out.Lost+out.Skipped == 0
}

type emptyReader struct{}

func (emptyReader) Format() string { return EmptyFormat }

func (emptyReader) Recognises(f *evidence.File) bool {
	fields, whole := onlyEntry(context.Background(), f, new(evidence.Sink))
	// Google leaves out a list that is empty.
	return whole && (fields == nil || evidence.First(fields, "kind") == "admin#reports#activities" && hasOnly(fields, "kind", "etag"))
}

// Read gives no record, but the reply may say that more exists.
func (emptyReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	onlyEntry(ctx, f, out)
	return ctx.Err()
}

func hasOnly(fields []bundle.Field, members ...string) bool {
	return !slices.ContainsFunc(fields, func(f bundle.Field) bool {
		member, _, _ := strings.Cut(string(f.Name), ".")
		return !slices.Contains(members, member)
	})
}

// refusals has the fields of each API's error reply.
var refusals = []struct{ code, message, others string }{
	{"error.code", "error.message", "error"},                                                                            // Microsoft and Google
	{"error", "error_description", "error_codes error_uri timestamp trace_id correlation_id"},                           // OAuth
	{"errorCode", "errorSummary", "errorLink errorId errorCauses"},                                                      // Okta
	{"__type", "message", ""}, {"__type", "Message", "Code"}, {"Error.Code", "Error.Message", "Error ResponseMetadata"}, // AWS
}

type refusalReader struct{}

func (refusalReader) Format() string { return "error reply of an API" }

func (r refusalReader) Recognises(f *evidence.File) bool {
	return r.Read(context.Background(), f, new(evidence.Sink)) != nil
}

func (refusalReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	fields, whole := onlyEntry(ctx, f, out)
	for _, r := range refusals {
		code, message := evidence.First(fields, r.code), evidence.First(fields, r.message)
		if whole && code != "" && message != "" && hasOnly(fields, append(strings.Fields(r.others), r.code, r.message)...) {
			return fmt.Errorf("it is the error %.60q, %.200q, and not what was asked for; export it again", code, message)
		}
	}
	return nil
}
