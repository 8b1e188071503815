package linux

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/base/letters"
	"exhibit/internal/evidence"
	"exhibit/internal/evidence/secret"
)

func isComment(line string) bool { return strings.HasPrefix(trimBlanks(line), "#") }

// firstSettings returns a file's first lines that are no comment, however long the comment at its top is.
func firstSettings(f *evidence.File) (lines []string) {
	for line := range strings.Lines(string(evidence.Head(f.Text(), 64<<10))) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line[0] != ';' {
			if lines = append(lines, line); len(lines) == 64 {
				break
			}
		}
	}
	return lines
}

// cronReader reads a user's crontab and the system's, which has a column for the account.
type cronReader struct{}

func (cronReader) Format() string { return "crontab" }

var (
	cronNicknames = setOf("@reboot @yearly @annually @monthly @weekly @daily @midnight @hourly")
	cronNames     = setOf("jan feb mar apr may jun jul aug sep oct nov dec sun mon tue wed thu fri sat")
	accountName   = lazyregexp.New(`^[a-z_][-a-z0-9_]*$`)
	// jobAccounts are accounts whose names are not also those of programs.
	jobAccounts = setOf("root www-data nobody daemon apache postgres backup list news munin smmsp logcheck")
)

func (cronReader) Recognises(f *evidence.File) bool {
	// Some schedule must have a * or an @, or a table of numbers would pass for a crontab.
	hasStar := false
	return atLeastHalf(slices.DeleteFunc(firstSettings(f), isCronVariable), func(line string) bool {
		schedule, command := cutSchedule(line)
		hasStar = hasStar || command != "" && strings.ContainsAny(schedule, "*@")
		return strings.ContainsFunc(command, unicode.IsLetter) // a row of stars is a comment's border
	}) && hasStar
}

// namesAccounts reports whether a crontab is the system's, with a column for the account, which nothing in the format
// says. It is if every job starts with a word that could be an account, and some job with one of jobAccounts.
func namesAccounts(lines []string) (names bool) {
	for _, line := range lines {
		if _, command := cutSchedule(line); command != "" {
			word, rest := nextWord(command)
			if rest == "" || !accountName.MatchString(word) {
				return false
			}
			names = names || jobAccounts[word]
		}
	}
	return names
}

func (cronReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	hasAccounts := namesAccounts(firstSettings(f))
	return eachLine(ctx, f, out, func(n int, line string) error {
		r := newRecord(KindEvent, evidence.Line(n), "linux/crontab", 4)
		switch schedule, command := cutSchedule(line); {
		case isComment(line):
			out.Skipped++
			return nil
		case command != "":
			if r.Put("Schedule", schedule); hasAccounts {
				var user string
				user, command = nextWord(command)
				r.Put("User", user)
			}
			r.Put("CommandLine", command)
		case isCronVariable(line):
			r.Put("Environment", withoutPassword(out, line))
		default: // malware that writes a crontab through another program leaves junk around its job
			r.Put("Message", line)
		}
		return add(out, r)
	})
}

// cutSchedule splits a job into its schedule and its command. Both are "" for a line that is not a job.
func cutSchedule(line string) (schedule, command string) {
	word, rest := nextWord(line)
	for column := 1; !cronNicknames[word] || column > 1; column++ {
		if !isCronColumn(word, column > 3) {
			return "", ""
		}
		if column == 5 {
			break
		}
		word, rest = nextWord(rest)
	}
	return strings.TrimSpace(line[:len(line)-len(rest)]), rest
}

func isCronColumn(word string, hasNames bool) bool {
	for rest := word; rest != ""; {
		if letters.IsDigit(rest[0]) || strings.IndexByte("*-/,~", rest[0]) >= 0 {
			rest = rest[1:]
		} else if hasNames && len(rest) >= 3 && cronNames[strings.ToLower(rest[:3])] {
			rest = rest[3:]
		} else {
			return false
		}
	}
	return word != ""
}

func isCronVariable(line string) bool {
	name, _, found := strings.Cut(line, "=")
	name, rest := nextWord(name)
	return found && name != "" && rest == ""
}

// unitReader reads systemd's units and their drop-ins. Each is one record.
type unitReader struct{}

func (unitReader) Format() string { return "systemd unit" }

var (
	unitSections = setOf("[Unit] [Service] [Timer] [Socket] [Path] [Mount] [Automount] [Swap] [Slice] [Install]")
	unitSetting  = lazyregexp.New(`^(Description|Documentation|Exec[A-Z]\w+|Environment\w*|Type|User|After|Before|Wants|Requires|WantedBy|On[A-Z]\w+|Listen\w+|Path[A-Z]\w+|What|Condition\w+)\s*=`)
)

func (unitReader) Recognises(f *evidence.File) bool {
	lines := firstSettings(f)
	return f.Size() <= 1<<20 && len(lines) > 1 && unitSections[lines[0]] && slices.ContainsFunc(lines, unitSetting.MatchString) &&
		(slices.ContainsFunc(lines, startsProgram) || !slices.ContainsFunc(lines, isOfAnotherINI))
}

func startsProgram(line string) bool { return strings.HasPrefix(line, "Exec") }

// isOfAnotherINI reports whether a line shows the file to be a program's own configuration, although it starts as a
// unit does. systemd ignores such a line, so Recognises does not let it hide a unit that starts a program.
func isOfAnotherINI(line string) bool {
	name, _, _ := strings.Cut(line, "=")
	return line[0] == '[' && !unitSections[line] && !strings.HasPrefix(line, "[X-") || name != "SetCredential" && !strings.Contains(name, "_") && secret.IsName(name)
}

func (unitReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	var r evidence.Record
	var setting strings.Builder
	finish := func(position string) {
		name, value, found := strings.Cut(withoutPassword(out, setting.String()), "=")
		if name, value = strings.TrimSpace(name), strings.TrimSpace(value); !found || name == "" {
			out.Lose(position, errors.New("it is not a setting"))
		} else if name == "Environment" {
			r.Put(name, withoutPasswords(out, value))
		} else {
			putUnitSetting(&r, name, value)
		}
		setting.Reset()
	}
	err := eachLine(ctx, f, out, func(n int, line string) error {
		if line = strings.TrimSpace(line); line[0] == '#' || line[0] == ';' {
			out.Skipped++
			return nil
		}
		if r.Kind == "" {
			r = newRecord(KindEvent, evidence.Line(n), "linux/systemd_unit", 16)
		}
		if line[0] == '[' && setting.Len() == 0 {
			r.Put("Section", strings.Trim(line, "[]"))
		} else if start, continues := strings.CutSuffix(line, `\`); continues {
			setting.WriteString(start + " ")
		} else {
			setting.WriteString(line)
			finish(evidence.Line(n))
		}
		return nil
	})
	if setting.Len() > 0 {
		finish("the last line")
	}
	if r.Kind == "" {
		return err
	}
	return cmp.Or(add(out, r), err)
}

func putUnitSetting(r *evidence.Record, name, value string) {
	r.Put(name, value)
	if strings.HasPrefix(name, "Exec") && name != "ExecSearchPath" && name != "ExecPaths" {
		command := strings.TrimLeft(value, "@-:+!|") // these say how it is run
		image, _ := nextWord(command)
		r.Put("Image", strings.Trim(image, `"'`))
		r.Put("CommandLine", command)
	}
}
