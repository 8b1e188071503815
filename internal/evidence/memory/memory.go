// Package memory reads the output of Volatility 2 and 3 for Windows images.
package memory

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence"
)

// The kinds of record. Each has a field Plugin.
const (
	Process    = "memory-process"
	Connection = "memory-connection"
	Region     = "memory-region"
	Service    = "memory-service"
	Module     = "memory-module"
)

// Undetermined is the Plugin of a Volatility 3 list that may be pslist's or psscan's.
const Undetermined = "pslist-or-psscan"

// Readers know each plugin by its columns.
var Readers = evidence.Register(map[evidence.Priority]evidence.Reader{
	evidence.Reports:     jsonReader{},
	evidence.Reports + 1: csvReader{},
	evidence.Reports + 2: text3Reader{},
	evidence.Reports + 3: text2Reader{},
})

type plugin struct {
	name, kind string
	// columns are folded, and all must be there.
	columns string
}

// plugins are tried in order, and the first that fits is taken.
var plugins = []plugin{
	{"psxview", Process, "pid pslist psscan"},
	{"pstree", Process, "pid ppid imagefilename audit"},
	{Undetermined, Process, "pid ppid imagefilename threads"},
	{"psscan", Process, "pid ppid name pdb"},
	{"pslist", Process, "pid ppid name thds sess"},
	{"pstree", Process, "pid ppid name thds time"},
	{"cmdline", Process, "pid process args"},
	{"cmdline", Process, "pid process commandline"},
	{"netscan", Connection, "proto localaddr foreignaddr"},
	{"connscan", Connection, "offsetp localaddress remoteaddress pid"},
	{"connections", Connection, "offsetv localaddress remoteaddress pid"},
	{"sockscan", Connection, "offsetp pid port proto address"},
	{"sockets", Connection, "offsetv pid port proto address"},
	{"malfind", Region, "pid process startvpn protection"},
	{"malfind", Region, "pid process address vadtag"},
	{"svcscan", Service, "offset order state display"},
	{"svcscan", Service, "offset order servicename"},
	{"dlllist", Module, "pid process base size loadtime"},
	{"dlllist", Module, "base size loadcount path"},
}

func findPlugin(columns []string) *plugin {
	folded := make([]string, len(columns))
	for i, column := range columns {
		folded[i] = evidence.Fold(column)
	}
	for i, p := range plugins {
		if !slices.ContainsFunc(strings.Fields(p.columns), func(c string) bool { return !slices.Contains(folded, c) }) {
			return &plugins[i]
		}
	}
	return nil
}

var (
	commonNames = evidence.Aliases(map[string]string{
		"ProcessId": "pid processid", "ProcessName": "process imagefilename owner", "Path": "path",
		"Offset": "offset offsetv offsetp offsetvirtual offsetphysical",
		// These are Volatility's own, in whatever case a spreadsheet has left them.
		"Threads": "threads", "Handles": "handles", "SessionId": "sessionid", "Wow64": "wow64", "LocalPort": "localport", "State": "state",
		"Tag": "tag", "Protection": "protection", "Notes": "notes", "Hexdump": "hexdump", "Disasm": "disasm", "Base": "base", "Size": "size",
	})
	namesByKind = map[string]map[string]string{
		Process: evidence.Aliases(map[string]string{
			"ProcessName": "name", "ParentProcessId": "ppid", "Threads": "thds", "Handles": "hnds", "SessionId": "sess",
			"Time": "start time timecreated createtime", "ExitTime": "exit timeexited exittime", "CommandLine": "args cmd commandline",
			"InPslist": "pslist", "InPsscan": "psscan", "InThreads": "thrdproc thrdscan", "InPspcid": "pspcid",
			"InCsrss": "csrss", "InSessions": "session", "InDesktops": "deskthrd",
		}),
		Connection: evidence.Aliases(map[string]string{
			"Protocol": "proto protocol", "LocalIp": "localaddr localaddress address", "LocalPort": "port",
			"RemoteIp": "foreignaddr remoteaddress", "RemotePort": "foreignport", "Time": "created createtime",
		}),
		Region: evidence.Aliases(map[string]string{"Start": "startvpn address", "End": "endvpn", "Tag": "vadtag", "Hexdump": "data"}),
		Service: evidence.Aliases(map[string]string{
			"ServiceName": "name servicename", "DisplayName": "display displayname", "ServiceType": "type servicetype",
			"State": "servicestate", "StartType": "start", "Path": "binary binarypath", "ImagePath": "binaryregistry", "ServiceDll": "dll",
		}),
		Module: evidence.Aliases(map[string]string{"ModuleName": "name", "Time": "loadtime"}),
	}
)

// A table makes records of one plugin's rows.
type table struct {
	*plugin
	out     *evidence.Sink
	columns []string
	// held has the rows of a process list, until they can be judged together to tell which plugin made it.
	held []evidence.Record
	// nested is true if some row has children. That alone tells the pstree of an early Volatility 3 from pslist.
	nested bool
}

func newTable(columns []string, out *evidence.Sink) *table {
	if p := findPlugin(columns); p != nil {
		return &table{plugin: p, out: out, columns: columns}
	}
	return nil
}

func zip(columns, cells []string) []bundle.Field {
	row := make([]bundle.Field, min(len(columns), len(cells)))
	for i := range row {
		row[i] = field(columns[i], cells[i])
	}
	return row
}

func field(name, value string) bundle.Field {
	return bundle.Field{Name: bundle.Text(name), Value: bundle.Text(value)}
}

var (
	errRow     = errors.New("it is not a row of the table")
	number     = lazyregexp.New(`^-?[0-9]+$`)
	unreadable = lazyregexp.New(`^(Required memory at 0x|Process [0-9]+: Required memory)`)
	treeName   = lazyregexp.New(`^[. ]*(0x[0-9a-fA-F]+)L?:(.*)$`)
)

func (t *table) add(position string, row []bundle.Field) error {
	r := evidence.NewRecord(t.kind, position)
	r.Put("Plugin", t.name)
	// Volatility 3 gives a port its own column, and the sockets plugins have no remote end.
	joinedPorts := t.kind == Connection && !slices.ContainsFunc(t.columns, func(c string) bool { return strings.HasSuffix(evidence.Fold(c), "port") })
	for _, f := range row {
		folded, value := evidence.Fold(string(f.Name)), string(f.Value)
		name := cmp.Or(namesByKind[t.kind][folded], commonNames[folded], string(f.Name))
		switch {
		case value == "N/A" || strings.Trim(value, "- ") == "" || folded == "treedepth" || folded == "fileoutput" && strings.TrimSpace(value) == "Disabled":
		case name == "CommandLine" && unreadable.MatchString(value):
			r.Put("Unreadable", value)
		case (name == "Hexdump" || name == "Disasm") && strings.Contains(value, "\n"):
			for _, line := range strings.SplitN(strings.Trim(value, `"`), "\n", evidence.MaxFields) {
				r.Put(name, line)
			}
		case folded == "proto" && number.MatchString(value):
			r.Put("ProtocolNumber", value)
		case joinedPorts && strings.HasSuffix(name, "Ip") && strings.Contains(value, ":"):
			at := strings.LastIndexByte(value, ':')
			r.Put(name, strings.Trim(value[:at], "-"))
			r.Put(strings.TrimSuffix(name, "Ip")+"Port", value[at+1:])
		case t.name == "pstree" && folded == "name" && treeName.MatchString(value):
			m := treeName().FindStringSubmatch(value)
			r.Put("Offset", m[1])
			r.Put(name, m[2])
		default:
			r.Put(name, value)
		}
	}
	if id := r.Value("ProcessId"); !number.MatchString(id) && (id != "" || t.kind == Process) || len(r.Fields) < 3 {
		t.out.Lose(position, errRow)
		return nil
	}
	if t.name != Undetermined {
		return t.out.AddTimed(r, clock)
	}
	clock.SetTime(&r, r.Value("Time"))
	if t.held = append(t.held, r); len(t.held) == mostHeld {
		return t.close()
	}
	return nil
}

// clock reads times as UTC, since Windows keeps these in UTC and early versions of Volatility 3 name no zone.
var clock = evidence.InUTC()

const mostHeld = 1 << 16

// close gives out the rows that were held. A nil table has none.
func (t *table) close() error {
	if t == nil || len(t.held) == 0 {
		return nil
	}
	name, held := "pstree", t.held
	if !t.nested {
		name = whoseList(t.columns, held)
	}
	t.held = nil
	for _, r := range held {
		r.Fields[0].Value = bundle.Text(name)
		if err := t.out.AddTimed(r, clock); err != nil {
			return err
		}
	}
	return nil
}
