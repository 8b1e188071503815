package sigma

import (
	"fmt"
	"strconv"
	"strings"

	"exhibit/internal/base/lazyregexp"
	"exhibit/internal/evidence/windows"
)

// accessRights are the names that Event Viewer shows for the codes of rights.
var accessRights = strings.NewReplacer(windows.AccessRights...)

func sysmonKey(text string) string {
	if strings.HasPrefix(text, `\REGISTRY\`) {
		return hives.Replace(text) // as early versions wrote keys
	}
	return sysmonText(text)
}

// sysmonText undoes Sysmon's doubling of each percent sign.
func sysmonText(text string) string {
	if strings.IndexByte(text, '%') < 0 {
		return text
	}
	return strings.ReplaceAll(text, "%%", "%")
}

var integrityLevels = map[string]string{
	"S-1-16-0": "Untrusted", "S-1-16-4096": "Low", "S-1-16-8192": "Medium", "S-1-16-8448": "Medium", "S-1-16-12288": "High", "S-1-16-16384": "System",
}

// auditedProcess shows Security 4688 with the fields of Sysmon 1.
func auditedProcess(e *event, values []value) []value {
	// The target is filled in only when it differs from the creator.
	who := "target"
	if name := e.as("", "targetusername").text; name == "" || name == "-" {
		who = "subject"
	}
	user := backslashed(e.as("user", who+"domainname"), e.as("", who+"username"))
	if sid := e.as("user", who+"usersid"); sid.text == "S-1-5-18" {
		user, user.text = sid, `NT AUTHORITY\SYSTEM` // logged under the computer's name
	}
	level := e.as("integritylevel", "mandatorylabel")
	level.text = integrityLevels[level.text]
	return append(kept(e, values, "eventid", "channel", "providername", "computer", "commandline", "newprocessname", "parentprocessname"),
		e.as("image", "newprocessname"), e.as("parentimage", "parentprocessname"), e.as("logonid", who+"logonid"), user, level,
		decimal(e.as("processid", "newprocessid")), decimal(e.as("parentprocessid", "processid")))
}

var (
	hives      = strings.NewReplacer(`\REGISTRY\MACHINE`, "HKLM", `\REGISTRY\USER`, "HKU")
	controlSet = lazyregexp.New(`(?i)^(HKLM\\SYSTEM\\)ControlSet\d{3}`)
)

// auditedValue shows Security 4657 with the fields of Sysmon 13, unless the value was deleted.
func auditedValue(e *event, values []value) []value {
	const deleted, dword = "%%1906", "%%1876"
	if e.as("", "operationtype").text == deleted {
		return nil
	}
	target := backslashed(e.as("targetobject", "objectname"), e.as("", "objectvaluename"))
	target.text = controlSet().ReplaceAllString(hives.Replace(target.text), "${1}CurrentControlSet")
	details := e.as("details", "newvalue")
	if n, err := strconv.ParseUint(details.text, 10, 32); err == nil && e.as("", "newvaluetype").text == dword {
		details.text = fmt.Sprintf("DWORD (0x%08x)", n)
	}
	return append(kept(e, values, "channel", "providername", "computer"), target, details, e.as("image", "processname"), value{key: "eventtype", text: "SetValue"})
}

func defenderThreat(e *event, values []value) []value {
	return append(kept(e, values, "eventid", "computer"), e.as("signature", "threatname"), e.as("filename", "path"))
}

// filteredConnection shows an event of the Windows Filtering Platform with a firewall's fields.
func filteredConnection(e *event, values []value) []value {
	values = append(kept(e, values, "computer", "application"),
		e.as("srcip", "sourceaddress"), e.as("srcport", "sourceport"), e.as("dstip", "destaddress"), e.as("dstport", "destport"))
	return verdict(values, e.as("", idKey).text == "5156")
}

func verdict(values []value, isAccepted bool) []value {
	action := "drop"
	if isAccepted {
		action = "accept"
	}
	return append(values, value{key: "action", text: action}, value{key: "blocked", text: strconv.FormatBool(!isAccepted)})
}

func kept(e *event, values []value, keys ...string) []value {
	for _, key := range keys {
		values = append(values, e.as(key, key))
	}
	return values
}

func backslashed(a, b value) value {
	if a.text == "" {
		return a
	}
	return value{key: a.key, text: a.text + `\` + b.text, from: [2]int32{a.from[0], b.from[0]}}
}

func decimal(v value) value {
	if n, err := strconv.ParseUint(v.text, 0, 64); err == nil {
		v.text = strconv.FormatUint(n, 10)
	}
	return v
}
