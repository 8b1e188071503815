package artefact

import (
	"bufio"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// A taskReader reads a file of System32\Tasks, or all the tasks that schtasks /query /xml prints.
type taskReader struct{}

// Selects marks the reader as [evidence.Selective], because most settings give no field.
func (taskReader) Selects() {}

func (taskReader) Format() string { return "scheduled task (XML)" }

var taskStart = lazyregexp.New(`^(?:\s|<\?xml[^>]*>|<!--(?s:.*?)-->|<Tasks>)*<Task\s[^>]*schemas\.microsoft\.com/windows/2004/02/mit/task`)

func (taskReader) Recognises(f *evidence.File) bool {
	return taskStart().Match(evidence.Head(f.Text(), 4<<10))
}

// taskFields names the elements that are kept, by their parent's name and their own.
var taskFields = map[[2]string]string{
	{"RegistrationInfo", "Date"}: "Time", {"RegistrationInfo", "URI"}: "TaskName", {"RegistrationInfo", "Author"}: "Author",
	{"RegistrationInfo", "Description"}: "Description", {"Principal", "UserId"}: "User", {"Principal", "GroupId"}: "Group",
	{"Principal", "RunLevel"}: "RunLevel", {"Settings", "Enabled"}: "Enabled", {"Settings", "Hidden"}: "Hidden", {"Repetition", "Interval"}: "Interval",
}

// Windows allows a task 32 actions and 48 triggers. Each action's record repeats the task's fields, so both are bounded.
const mostActions, mostTaskFields, longestTask = 32, 256, 1 << 20

// A task is the state of reading one scheduled task.
type task struct {
	// name is from the comment that schtasks puts before it.
	name string
	// open has the elements that have not ended, from Task on, and text what the last one holds.
	open []string
	text []byte
	// own and each of actions serve as lists of fields.
	own     evidence.Record
	actions []evidence.Record
}

func (taskReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	// schtasks writes in the console's code page, whatever it declares, and the decoder would stop at the first accent.
	text := &io.LimitedReader{R: transform.NewReader(f.Text(), runes.ReplaceIllFormed())}
	in := xml.NewDecoder(bufio.NewReader(text))
	in.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for n := int64(1); ctx.Err() == nil; n++ {
		var t task
		text.N = longestTask
		damage := t.read(in)
		if errors.Is(damage, io.EOF) && text.N > 0 {
			if len(t.open) == 0 {
				return nil
			}
			damage = io.ErrUnexpectedEOF
		}
		if err := t.add("task "+decimal(n), out); err != nil {
			return err
		}
		switch {
		case damage != nil && text.N == 0:
			return fmt.Errorf("task %d is longer than the limit of %d MiB", n, longestTask>>20)
		case damage != nil:
			return fmt.Errorf("from task %d on: %w", n, damage)
		}
	}
	return ctx.Err()
}

// read goes to the end of the next task.
func (t *task) read(in *xml.Decoder) error {
	for {
		token, err := in.RawToken()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.Comment:
			if name := strings.TrimSpace(string(token)); len(t.open) == 0 && strings.HasPrefix(name, `\`) {
				t.name = name
			}
		case xml.StartElement:
			if len(t.open) > 0 || token.Name.Local == "Task" {
				t.start(token.Name.Local)
			}
		case xml.CharData:
			t.text = append(t.text, token...)
		case xml.EndElement:
			if len(t.open) == 0 {
				continue
			}
			if name := t.open[len(t.open)-1]; name != token.Name.Local {
				return fmt.Errorf("the element %.40q is not closed", name)
			}
			if t.end(); len(t.open) == 0 {
				return nil
			}
		}
	}
}

func (t *task) isIn(part string, depth int) bool { return len(t.open) == depth && t.open[1] == part }

func (t *task) start(name string) {
	switch t.open, t.text = append(t.open, name), t.text[:0]; {
	case t.isIn("Triggers", 3):
		t.own.Put("Trigger", strings.TrimSuffix(name, "Trigger"))
	case t.isIn("Actions", 3):
		t.actions = append(t.actions, evidence.Record{})
		t.actions[len(t.actions)-1].Put("Action", name)
	}
}

func (t *task) end() {
	last := len(t.open) - 1
	name, field := t.open[last], taskFields[[2]string{t.open[max(last-1, 0)], t.open[last]}]
	switch {
	case t.isIn("Actions", 4):
		t.actions[len(t.actions)-1].Put(name, strings.TrimSpace(string(t.text)))
	case t.isIn("Triggers", 4) && name == "StartBoundary":
		t.own.Put(name, strings.TrimSpace(string(t.text)))
	case field != "" && t.open[1] != "Data": // which may hold any XML
		t.own.Put(field, strings.TrimSpace(string(t.text)))
	}
	t.open, t.text = t.open[:last], t.text[:0]
}

// add adds a record for each action. Its time is when the task says that it was registered, in local time.
func (t *task) add(position string, out *evidence.Sink) error {
	if len(t.actions) > mostActions || len(t.own.Fields) > mostTaskFields {
		out.Lose(position, errors.New("it has more actions or triggers than Windows allows"))
		t.actions, t.own.Fields = t.actions[:min(len(t.actions), mostActions)], t.own.Fields[:min(len(t.own.Fields), mostTaskFields)]
	}
	if len(t.actions) == 0 && len(t.own.Fields) > 0 {
		t.actions = make([]evidence.Record, 1)
	}
	for i, action := range t.actions {
		r := newRecord(Task, position+", action "+decimal(int64(i+1)))
		r.Put("Time", t.own.Value("Time"))
		r.Put("TaskName", cmp.Or(t.own.Value("TaskName"), t.name))
		r.Put("Image", strings.Trim(action.Value("Command"), `"`))
		r.Put("CommandLine", commandLine(action.Value("Command"), action.Value("Arguments")))
		for _, name := range []string{"Action", "WorkingDirectory", "ClassId", "Data"} {
			r.Put(name, action.Value(name))
		}
		for _, f := range t.own.Fields {
			if f.Name != "Time" && f.Name != "TaskName" {
				r.Fields = append(r.Fields, f)
			}
		}
		if err := out.AddTimed(r, out); err != nil {
			return err
		}
	}
	return nil
}
