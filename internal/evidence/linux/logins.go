package linux

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net/netip"
	"strconv"
	"time"

	"exhibit/internal/evidence"
)

// loginsReader reads wtmp, btmp and utmp, which are lists of glibc's struct utmp.
type loginsReader struct{}

func (loginsReader) Format() string { return "login records (wtmp, btmp or utmp)" }

// Selects marks the reader as [evidence.Selective], because old bytes can remain after the end of each name.
func (loginsReader) Selects() {}

// A loginLayout is that of one family of machines. x86-64 keeps the 32-bit times of x86, and ARM64 does not.
type loginLayout struct {
	size  int
	order binary.ByteOrder
}

const narrowLogin, wideLogin = 384, 400

var loginLayouts = []loginLayout{
	{narrowLogin, binary.LittleEndian}, {wideLogin, binary.LittleEndian}, {narrowLogin, binary.BigEndian}, {wideLogin, binary.BigEndian},
}

// loginTypes are by ut_type.
var loginTypes = []string{"EMPTY", "RUN_LVL", "BOOT_TIME", "NEW_TIME", "OLD_TIME", "INIT_PROCESS", "LOGIN_PROCESS", "USER_PROCESS", "DEAD_PROCESS", "ACCOUNTING"}

type loginEntry struct {
	kind, terminal, id, user, host string
	pid                            uint32
	time                           time.Time
	address                        [16]byte
}

func (l loginLayout) parse(raw []byte) (e loginEntry, isSound bool) {
	kind := int(l.order.Uint16(raw))
	seconds, micros, address := uint64(l.order.Uint32(raw[340:])), uint64(l.order.Uint32(raw[344:])), raw[348:]
	if l.size == wideLogin {
		seconds, micros, address = l.order.Uint64(raw[344:]), l.order.Uint64(raw[352:]), raw[360:]
	}
	const mostPID = 1 << 22
	if e.pid = l.order.Uint32(raw[4:]); kind >= len(loginTypes) || raw[2]|raw[3] != 0 || e.pid > mostPID || seconds == 0 || seconds >= 1<<32 || micros >= 1e6 {
		return e, false
	}
	text := func(field []byte) string {
		field, _, _ = bytes.Cut(field, []byte{0})
		return string(field)
	}
	e.kind, e.terminal, e.id, e.user, e.host = loginTypes[kind], text(raw[8:40]), text(raw[40:44]), text(raw[44:76]), text(raw[76:332])
	e.time, e.address = time.Unix(int64(seconds), int64(micros)*1000).UTC(), [16]byte(address)
	return e, true
}

func isZeros(raw []byte) bool { return len(bytes.TrimLeft(raw, "\x00")) == 0 }

// layoutOf returns the layout in which most of the first entries are sound, if more than half of them are.
func layoutOf(f *evidence.File) (best loginLayout, found bool) {
	head, most := evidence.Head(f.Bytes(), 32*wideLogin), 0
	for _, l := range loginLayouts {
		sound, all := 0, 0
		for rest := head; len(rest) >= l.size; rest = rest[l.size:] {
			if !isZeros(rest[:l.size]) {
				all++
			}
			if e, isSound := l.parse(rest[:l.size]); isSound && e.kind != "EMPTY" && e.terminal != "" && isPrintable(e.terminal) {
				sound++
			}
		}
		// One entry could be chance, unless it is the whole file.
		if sound > most && 2*sound > all && (sound > 1 || f.Size()%int64(l.size) == 0 || f.Size() < 2*narrowLogin) {
			best, most = l, sound
		}
	}
	return best, most > 0
}

func isPrintable(text string) bool {
	return !bytes.ContainsFunc([]byte(text), func(c rune) bool { return c < ' ' || c > '~' })
}

func (loginsReader) Recognises(f *evidence.File) bool {
	_, found := layoutOf(f)
	return found
}

func (loginsReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	const perStretch = 1024
	l, found := layoutOf(f)
	if !found {
		return errors.New("its entries are not login records")
	}
	in := f.Bytes()
	for first := 1; ctx.Err() == nil; first += perStretch {
		chunk := make([]byte, min(int64(perStretch*l.size), f.Size()))
		n, err := io.ReadFull(in, chunk)
		if n > 0 {
			if err := out.Stretch(func(out *evidence.Sink) error { return l.addAll(out, first, chunk[:n]) }); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (l loginLayout) addAll(out *evidence.Sink, number int, chunk []byte) error {
	for ; len(chunk) > 0; number, chunk = number+1, chunk[l.size:] {
		position := "entry " + strconv.Itoa(number)
		if len(chunk) < l.size {
			out.Lose(position, errors.New("it is cut short"))
			break
		}
		if e, isSound := l.parse(chunk[:l.size]); isSound {
			if err := add(out, e.record(position)); err != nil {
				return err
			}
		} else if isZeros(chunk[:l.size]) {
			out.Lose(position, errors.New("it is all zeros, as tools that wipe logons leave it"))
		} else {
			out.Lose(position, errors.New("it is damaged, or has no time"))
		}
	}
	return nil
}

func (e *loginEntry) record(position string) evidence.Record {
	source, action, outcome := "linux/wtmp", "", ""
	switch {
	case e.kind == "USER_PROCESS" && e.terminal != "ssh:notty":
		action, outcome = "logon", success
	// In wtmp, LOGIN_PROCESS is a terminal that waits, and its user is LOGIN. In btmp it has the name that was tried.
	case e.terminal == "ssh:notty" || e.kind == "LOGIN_PROCESS" && e.user != "LOGIN" && e.user != "":
		source, action, outcome = "linux/btmp", "logon", failure
	case e.kind == "DEAD_PROCESS":
		action = "logoff"
	case e.kind == "BOOT_TIME":
		action = "boot"
	case e.kind == "RUN_LVL" && e.user == "shutdown":
		action = "shutdown"
	}
	r := newRecord(KindEvent, position, source, 11)
	r.Put("Time", e.time.Format(time.RFC3339Nano))
	r.SetTime(e.time)
	r.Put("Type", e.kind)
	r.Put("Action", action)
	r.Put("Outcome", outcome)
	if action == "logon" || action == "logoff" {
		r.Put("TargetUserName", e.user)
		putSource(&r, e.host)
	} else {
		r.Put("Name", e.user)
		r.Put("Kernel", e.host)
	}
	if !isZeros(e.address[:]) && r.Value("SourceIp") == "" {
		address := netip.AddrFrom16(e.address).Unmap()
		if isZeros(e.address[4:]) {
			address = netip.AddrFrom4([4]byte(e.address[:4]))
		}
		r.Put("SourceIp", address.String())
	}
	r.Put("Terminal", e.terminal)
	r.Put("TerminalId", e.id)
	r.Put("ProcessId", strconv.Itoa(int(e.pid)))
	return r
}
