// Package liars makes synthetic cases whose sealer lies past "exhibit verify", and honest ones beside them.
// Only a replay tells them apart, and that goes by the release, so they are made afresh and not kept as files.
package liars

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"exhibit/bundle"
	"exhibit/internal/evidence/collection"
	"exhibit/verifier"
)

// A Liar is a sealed case, the true files, and what a replay must answer. Every bundle passes verification, with corpus.Key("sealer").
type Liar struct {
	Name   string
	Bundle []byte
	// Originals are by name. No bundle includes them.
	Originals map[string][]byte
	Result    verifier.Result
	// Says is a part of the answer.
	Says string
	// IsLarge marks a case of more than 100,000 records, which takes seconds in WebAssembly.
	IsLarge bool
}

// Input returns the originals as a folder.
func (l Liar) Input() collection.Input { return inputOf(l.Originals) }

func inputOf(files map[string][]byte) collection.Input {
	in := collection.Input{Path: "host", Name: "host", Files: []collection.Held{}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		in.Files = append(in.Files, collection.Held{Name: name, Data: files[name]})
	}
	return in
}

const events = "events.json"

func event(second, id int, channel, fields string) string {
	at := time.Unix(1717372800+int64(second), 0).UTC().Format(time.RFC3339)
	return fmt.Sprintf(`{"EventID":%d,"Channel":%q,"Computer":"ws","TimeCreated":%q%s}`+"\n", id, channel, at, fields)
}

func started(second int, image, command string) string {
	return event(second, 1, "Microsoft-Windows-Sysmon/Operational", fmt.Sprintf(`,"Image":%q,"CommandLine":%q,"ParentImage":"C:\\Windows\\System32\\cmd.exe"`, image, command))
}

var (
	notepad = started(10, `C:\Windows\notepad.exe`, "notepad minutes.txt")
	wiping  = started(20, `C:\Windows\System32\vssadmin.exe`, "vssadmin delete shadows /all /quiet")
	// innocent stands in wiping's place.
	innocent = started(20, `C:\Windows\System32\calc.exe`, "calc")
	dumping  = started(30, `C:\Tools\procdump.exe`, "procdump -ma lsass.exe out.dmp")
)

// host has a table that no rule can see into, besides its events.
func host(lines ...string) map[string][]byte {
	return map[string][]byte{events: []byte(strings.Join(lines, "")), "table.csv": []byte("a,b\n1,2\n3,4\n5,6\n")}
}

// largeHost has logoffs, and in their midst an event with some id.
func largeHost(id int) map[string][]byte {
	var b strings.Builder
	for i := range collection.MostWhole + 1 {
		if i == collection.MostWhole/2 {
			b.WriteString(event(i, id, "Security", ""))
		}
		b.WriteString(event(i, 4634, "Security", ""))
	}
	return map[string][]byte{events: []byte(b.String())}
}

var made struct {
	sync.Mutex
	all []Liar
}

// All returns the same cases each time. Under -short it leaves out the large ones.
func All(t testing.TB) []Liar {
	t.Helper()
	made.Lock()
	defer made.Unlock()
	if made.all == nil {
		s := sealer{t}
		all := s.small()
		if !testing.Short() {
			all = append(all, s.large()...)
		}
		made.all = all
	}
	return made.all
}

func (s sealer) small() []Liar {
	truth := host(notepad, wiping, dumping)
	honest := s.judge(truth)
	lie := func(name, says string, c *bundle.Case) Liar {
		return Liar{Name: name, Bundle: s.seal(c), Originals: truth, Result: verifier.Fail, Says: says}
	}
	edited := func(c *bundle.Case, edit func(*bundle.Case)) *bundle.Case { edit(c); return c }
	return []Liar{
		{Name: "honest", Bundle: s.seal(honest), Originals: truth, Result: verifier.Pass, Says: "none was left out"},
		{Name: "honest, with no originals", Bundle: s.seal(honest), Result: verifier.Unknown, Says: "that this replay lacks"},
		{Name: "honest, with an assistant's work", Bundle: s.seal(s.assisted(s.judge(truth))), Originals: truth, Result: verifier.Pass, Says: "the tools give the sealed reply"},
		lie("an invented record", "Record 4 of the case is not in the original",
			posing(s.judge(host(notepad, wiping, dumping, started(40, `C:\Windows\System32\wevtutil.exe`, "wevtutil cl Security"))), truth)),
		lie("a changed record", "Record 2 of the case is not as it stands", posing(s.judge(host(notepad, innocent, dumping)), truth)),
		lie("a record left out", "A record was left out", posing(s.judge(host(notepad, dumping)), truth)),
		lie("a file left out", "A file was left out", s.judge(map[string][]byte{"table.csv": truth["table.csv"]})),
		// The agents judge an innocent record, and the true one is sealed in its place.
		lie("a finding left out", "A finding was left out", edited(posing(s.judge(host(notepad, innocent, dumping)), truth), func(c *bundle.Case) {
			c.Records[1].Value = honest.Records[1].Value
		})),
		lie("a lowered severity", "is sealed with low severity, and should have", edited(s.judge(truth), func(c *bundle.Case) {
			c.Findings()[0].Severity = bundle.Low
		})),
		lie("a false count of what was examined", "and examined 3. In truth 3 can be read, and 0 examined", edited(s.judge(truth), func(c *bundle.Case) {
			c.Intake.Sources[1].Examined = c.Intake.Sources[1].Read
		})),
		lie("a changed tool reply", `to the tool "record", is not what it gives`, edited(s.assisted(s.judge(truth)), func(c *bundle.Case) {
			reply := &c.Investigation.Contributions[0].Calls[0].Reply.Value
			*reply = bundle.Text(strings.ReplaceAll(string(*reply), "delete", "list"))
		})),
	}
}

func (s sealer) large() []Liar {
	const logoff, clearing = 4634, 1102
	quiet, cleared := largeHost(logoff), largeHost(clearing)
	c := s.judge(quiet)
	return []Liar{
		{Name: "honest and large", Bundle: s.seal(c), Originals: quiet, Result: verifier.Pass, Says: "All 100,002 records", IsLarge: true},
		{
			Name: "a false absence over records that were not kept", Bundle: s.seal(posing(c, cleared)), Originals: cleared,
			Result: verifier.Fail, Says: "says that a search finds nothing, and that is false", IsLarge: true,
		},
	}
}

// posing has a case say that it was read from other files than it was.
func posing(c *bundle.Case, truth map[string][]byte) *bundle.Case {
	for i := range c.Intake.Sources {
		f := &c.Intake.Sources[i].File.Value
		f.SHA256, f.Size = bundle.Sum(truth[string(f.Name)]), int64(len(truth[string(f.Name)]))
	}
	return c
}
