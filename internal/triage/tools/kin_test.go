package tools

import (
	"fmt"
	"testing"

	"exhibit/bundle"
)

func sysmonStart(minute, id int, image string, parent int, parentImage string) bundle.Part[bundle.Record] {
	return record(windowsEvent, minute, fmt.Sprintf(`EventID=1|Channel=Sysmon|Computer=ws|ProcessId=%d|Image=C:\%s|CommandLine=%[2]s|LogonId=0x500|ParentProcessId=%d|ParentImage=C:\%s`,
		id, image, parent, parentImage))
}

func TestProcessTreesTellReusedIDsApart(t *testing.T) {
	b := boxOf(
		sysmonStart(1, 100, "word.exe", 8, "explorer.exe"),
		// The Security log has the same start as record 3, with its ids in hexadecimal.
		record(windowsEvent, 2, `EventID=4688|Channel=Security|Computer=WS.corp|NewProcessId=0xc8|NewProcessName=C:\cmd.exe|ProcessId=0x64`),
		sysmonStart(2, 200, "cmd.exe", 100, "word.exe"),
		sysmonStart(4, 400, "net.exe", 200, "cmd.exe"),
		sysmonStart(3, 300, "whoami.exe", 200, "cmd.exe"),
		record(windowsEvent, 5, `EventID=11|Channel=Sysmon|Computer=ws|ProcessId=200|Image=C:\cmd.exe|TargetFilename=loot`),
		sysmonStart(30, 200, "cmd.exe", 8, "explorer.exe"),
		sysmonStart(31, 500, "ping.exe", 200, "cmd.exe"),
		record(windowsEvent, 3, `EventID=1|Channel=Sysmon|Computer=other|ProcessId=600|Image=C:\x.exe|ParentProcessId=200|ParentImage=C:\cmd.exe`),
		// Its start was not logged, and it is not the whoami that had its id.
		record(windowsEvent, 40, `EventID=11|Channel=Sysmon|Computer=ws|ProcessId=300|Image=C:\quiet.exe`),
	)
	expect(t, b, []exchange{
		{"process", `{"record":6}`, []int{1, 3, 5, 4}, `"forebears":2,"descendants":2,"tree":[{"depth":-2,"startNotLogged":true,"record":1,`},
		{"process", `{"record":2}`, []int{1, 3, 5, 4}, `"did":{"records":3,"first":"2024-06-01T00:02:00Z","last":"2024-06-01T00:05:00Z"`},
		{"process", `{"record":1}`, []int{1, 3, 5, 4}, `"forebears":1,"descendants":3,`},
		{"process", `{"record":1,"skip":4}`, []int{4}, `"tree":[{"depth":2,`},
		{"process", `{"record":8}`, []int{7, 8}, `"forebears":2,"descendants":0,`},
		{"process", `{"record":10}`, []int{10}, `"forebears":0,"descendants":0,"tree":[{"depth":0,"startNotLogged":true,`},
		{"timeline", `{"process":3}`, []int{2, 3, 6}, `"matches":3`},
		{"search", `{"process":7,"text":"loot"}`, nil, `"matches":0`},
		{"session", `{"record":6,"limit":1}`, []int{1}, "Its logon is not in the evidence"},
	})
}

func TestATreeEndsThoughItsRecordsGoRoundOrOnAndOn(t *testing.T) {
	records := []bundle.Part[bundle.Record]{sysmonStart(1, 10, "a.exe", 20, "a.exe"), sysmonStart(1, 20, "a.exe", 10, "a.exe")}
	for i := range 30 {
		records = append(records, sysmonStart(i, 101+i, "a.exe", 100+i, "a.exe"))
	}
	expect(t, boxOf(records...), []exchange{
		{"process", `{"record":1}`, []int{1, 2}, `"descendants":1,`},
		{"process", `{"record":18,"skip":17}`, []int{27}, `has others before it. Ask for its tree.","The tree is too large or too deep`},
	})
}

func TestSessions(t *testing.T) {
	const security, ssh, trail = "Channel=Security|Computer=dc|", "LogSource=linux/sshd|Computer=web|Action=logon|", "LogSource=aws/cloudtrail|"
	b := boxOf(
		record(windowsEvent, 1, security+"EventID=4624|SubjectLogonId=0x3e7|TargetUserName=ann|TargetLogonId=0x500|LogonType=10"),
		record(windowsEvent, 2, security+"EventID=4720|SubjectUserName=ann|SubjectLogonId=0x500"),
		record(windowsEvent, 3, security+"EventID=4634|TargetLogonId=0x500"),
		// After a restart, another logon has the same id.
		record(windowsEvent, 50, security+"EventID=4624|TargetUserName=PC$|TargetLogonId=0x500|LogonType=3"),
		record(windowsEvent, 51, security+"EventID=5140|SubjectLogonId=0x500"),
		record(windowsEvent, 2, security+"EventID=4672|SubjectLogonId=0x3e7"),
		record("linux-event", 1, ssh+"Outcome=success|TargetUserName=bob|SourceIp=192.0.2.7"),
		record("linux-event", 2, ssh+"Outcome=failure|TargetUserName=bob|SourceIp=192.0.2.8"),
		record("linux-event", 3, "LogSource=linux/sudo|Computer=web|Action=run|User=bob"),
		record("linux-event", 9, ssh+"Outcome=success|TargetUserName=bob|SourceIp=192.0.2.9"),
		record("cloud-event", 1, trail+"User=eve|SourceIp=192.0.2.7|eventName=ListBuckets"),
		record("cloud-event", 2, trail+"User=eve|SourceIp=192.0.2.8|eventName=ListBuckets"),
		record("cloud-event", 900, trail+"User=eve|SourceIp=192.0.2.7|eventName=GetObject"),
	)
	expect(t, b, []exchange{
		{"session", `{"record":2}`, []int{1, 2, 3}, `"logon":{"record":1,`},
		{"session", `{"record":3,"after":1,"limit":1}`, []int{2}, `"matches":3,"earlier":1,"later":1`},
		{"session", `{"record":5}`, []int{4, 5}, `"events":[{"event":"4624","source":"Security","count":1,"record":4},`},
		{"session", `{"record":6}`, nil, "in no session"},
		{"session", `{"record":9}`, []int{7, 9}, "do not name a session"},
		{"session", `{"record":8}`, nil, "A failed logon opens none"},
		{"session", `{"record":13}`, []int{11, 13}, "one identity did from one address"},
		{"count", `{"by":"@event","session":1}`, nil, `"matches":3,`},
	})
}
