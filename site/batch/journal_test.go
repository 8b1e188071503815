package batch

import (
	"errors"
	"os"
	"reflect"
	"testing"

	"exhibit/bundle"
	"exhibit/internal/triage"
)

// A faultyFile fails at one of its writes and syncs, and a write that fails leaves half of its bytes.
type faultyFile struct {
	journalFile
	until int
}

var errFull = errors.New("the disk is full")

func (f *faultyFile) WriteAt(b []byte, offset int64) (int, error) {
	if f.until--; f.until == 0 {
		n, _ := f.journalFile.WriteAt(b[:len(b)/2], offset)
		return n, errFull
	}
	return f.journalFile.WriteAt(b, offset)
}

func (f *faultyFile) Sync() error {
	if f.until--; f.until == 0 {
		return errFull
	}
	return nil
}

var someExchanges = []triage.Exchange{
	{Tool: "record", Arguments: "{\n}", Reply: "a long reply, which is not UTF-8: \xff", Records: []int{2}},
	{Tool: triage.AddFinding, Arguments: "a", Reply: "no", Refused: true},
	{Tool: triage.AddFinding, Arguments: "b", Reply: "yes"},
}

func TestAJournalHoldsJustWhatWasAnswered(t *testing.T) {
	for failing := 1; failing <= 5; failing++ {
		j, err := newJournal(t.TempDir(), journalHeader{Revision: bundle.Digest{1}})
		if err != nil {
			t.Fatal(err)
		}
		j.file = &faultyFile{j.file, failing}
		var answered []triage.Exchange
		for _, x := range someExchanges {
			if j.add(x) == nil {
				answered = append(answered, x)
			}
		}
		if h, got, err := j.read(); err != nil || h.Revision != (bundle.Digest{1}) || len(answered) != 2 || !reflect.DeepEqual(got, answered) {
			t.Errorf("with a failure at write %d: %+v, %v", failing, got, err)
		}
		if other, _ := takeJournal(j.path); other != nil {
			t.Error("a journal that is in use was taken")
		}
		j.close()
	}
}

func TestAJournalThatIsCutAnywhereGivesItsWholeLines(t *testing.T) {
	j, err := newJournal(t.TempDir(), journalHeader{})
	if err != nil {
		t.Fatal(err)
	}
	defer j.close()
	var ends []int64
	for _, x := range someExchanges {
		if err := j.add(x); err != nil {
			t.Fatal(err)
		}
		ends = append(ends, j.size)
	}
	for size := j.size; size >= 0; size-- {
		if len(ends) > 0 && size < ends[len(ends)-1] {
			ends = ends[:len(ends)-1]
		}
		_ = os.Truncate(j.path, size)
		if _, got, err := j.read(); err != nil || len(got) != len(ends) {
			t.Fatalf("at %d bytes: %d exchanges, %v", size, len(got), err)
		}
	}
}
