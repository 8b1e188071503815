package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"exhibit/site/report"
)

// stdout keeps the first write error, and execute reports it.
var stdout = bufio.NewWriter(os.Stdout)

// say writes a line to standard output. Whatever it is given stays text.
func say(format string, args ...any) { write(report.Visible(fmt.Sprintf(format, args...)) + "\n") }

func write(text string) { _, _ = stdout.WriteString(text) }

// sayJSON writes v on one line. It escapes more than JSON asks for, since the
// line may go to a terminal.
func sayJSON(v any) error {
	line, err := json.Marshal(v)
	if err != nil {
		return err
	}
	for {
		at := bytes.IndexFunc(line, report.IsHidden)
		if at < 0 {
			write(string(line) + "\n")
			return nil
		}
		r, size := utf8.DecodeRune(line[at:])
		write(string(line[:at]))
		for _, unit := range utf16.AppendRune(nil, r) {
			write(fmt.Sprintf(`\u%04x`, unit))
		}
		line = line[at+size:]
	}
}

// newBar returns a progress bar that shows only on a terminal. A total of -1 is not known yet.
func newBar(what string, total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total, append(options,
		progressbar.OptionSetDescription(what), progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionShowCount(), progressbar.OptionSetWidth(24), progressbar.OptionClearOnFinish(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0),
	)...)
}
