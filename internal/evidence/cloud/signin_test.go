package cloud

import (
	"fmt"
	"strings"
	"testing"

	"exhibit/internal/testkit/evidencetest"
)

func TestSignIns(t *testing.T) {
	const (
		graph    = `{"createdDateTime":"$ISO","userPrincipalName":"$WHO","ipAddress":"$IP","status":{"errorCode":%s}}`
		sentinel = `{"TimeGenerated":"$ISO","UserPrincipalName":"$WHO","IPAddress":"$IP","ResultType":"%s"}`
		unified  = `{"CreationTime":"$BARE","Workload":"AzureActiveDirectory","UserId":"$WHO","ClientIP":"$IP","Operation":%s}`
		hunting  = `{"Timestamp":"$ISO","Application":"Active Directory","AccountUpn":"$WHO","IPAddress":"$IP","ActionType":"%s"}`
		trail    = `{"eventTime":"$ISO","eventSource":"signin.amazonaws.com","userIdentity":{"userName":"$WHO"},"sourceIPAddress":"$IP","eventName":%s}`
		system   = `{"published":"$ISO","actor":{"alternateId":"$WHO"},"client":{"ipAddress":"$IP"},"eventType":%s}`
		reports  = `{"id":{"time":"$ISO","applicationName":"login"},"actor":{"email":"$WHO"},"ipAddress":"$IP","events":[{"name":"%s"}]}`
		logging  = `{"timestamp":"$ISO","protoPayload":{` + googleCaller + `,"methodName":"m","metadata":{"event":[{"eventName":"%s"}]}}}`
	)
	for _, c := range []struct{ form, part, want string }{
		{graph, "0", "logon success"},
		{graph, "50126", "logon failure"},
		{graph, "50076", "logon-step success"},
		{sentinel, "50034", "logon failure"},
		{sentinel, "700082", "refuse failure"},
		{unified, `"UserLoggedIn","ErrorNumber":"0"`, "logon success"},
		{unified, `"UserLoggedIn","ErrorNumber":"50140"`, "logon-step success"},
		{unified, `"UserLoginFailed","ErrorNumber":"50126"`, "logon failure"},
		{unified, `"UserLoginFailed","LogonError":"UserStrongAuthClientAuthNRequiredInterrupt"`, "logon-step success"},
		{unified, `"UserLoginFailed"`, "logon failure"},
		{unified, `"Add user.","Action":"logon","Outcome":"success"`, ""},
		{hunting, "LogonFailed", "logon failure"},
		{hunting, "LDAP query", ""},
		{trail, `"ConsoleLogin","responseElements":{"ConsoleLogin":"Success"}`, "logon success"},
		{trail, `"ConsoleLogin","responseElements":{"ConsoleLogin":"Failure"}`, "logon failure"},
		{trail, `"ConsoleLogin"`, ""},
		{trail, `"CredentialVerification","serviceEventDetails":{"CredentialVerification":"Success"}`, "logon-step success"},
		{trail, `"CredentialVerification","serviceEventDetails":{"CredentialVerification":"Failure"}`, "logon failure"},
		{trail, `"GetUser"`, ""},
		{system, `"user.session.start","outcome":{"result":"SUCCESS"}`, "logon success"},
		{system, `"user.session.start","outcome":{"result":"FAILURE","reason":"INVALID_CREDENTIALS"}`, "logon failure"},
		{system, `"user.authentication.auth_via_mfa","outcome":{"result":"FAILURE"}`, "refuse failure"},
		{system, `"user.session.end","outcome":{"result":"SUCCESS"}`, ""},
		{reports, "login_failure", "logon failure"},
		{reports, "login_challenge", "logon-step success"},
		{logging, "login_success", "logon success"},
	} {
		t.Run(c.part, func(t *testing.T) {
			action, outcome, _ := strings.Cut(c.want, " ")
			want := []string{"Action=" + action, "Outcome=" + outcome, "User=" + acts[0].user, "SourceIp=" + acts[0].address}
			if action != "" {
				want = append(want, "TargetUserName="+acts[0].user)
			}
			evidencetest.Read(t, Readers, acts[0].fill(fmt.Sprintf(c.form, c.part))).Want(t, 1, 0).Has(t, want...)
		})
	}
}

func TestFailedActs(t *testing.T) {
	for _, c := range []struct{ event, done, failed string }{
		{trailEvent, `"readOnly":false`, `"errorCode":"AccessDenied"`},
		{auditData, `"ResultStatus":"True"`, `"ResultStatus":"False"`},
		{directoryAudit, `"result":"success"`, `"result":"failure"`},
		{activityEvent, `"Succeeded"`, `"Failed"`},
		{oktaEvent, `"SUCCESS"`, `"DENY"`},
		{googleEntry, `"methodName"`, `"status":{"code":7},"methodName"`},
	} {
		evidencetest.Read(t, Readers, acts[0].fill(c.event)).Has(t, "Outcome=")
		evidencetest.Read(t, Readers, acts[0].fill(strings.Replace(c.event, c.done, c.failed, 1))).Has(t, "Outcome=failure", "Action=")
	}
}
