package cloud

import (
	"cmp"
	"slices"
	"strings"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// An attempt is what an event says of a sign-in, in the words that Linux's records use.
// The action "logon" is given once for each attempt, so that attempts can be counted.
type attempt struct{ action, outcome string }

var (
	signedIn = attempt{"logon", "success"}
	// wrongSecret is an unknown account, a wrong password or key, or an account locked by those.
	wrongSecret = attempt{"logon", "failure"}
	// firstStepPassed is a right password, after which the provider asked for more or a policy said no.
	firstStepPassed = attempt{"logon-step", "success"}
	// refused is any other failure, such as a token that has run out. It is no guess.
	refused = attempt{"refuse", "failure"}
)

// entraCodes are Entra's AADSTS numbers.
var entraCodes = attemptsOf(map[attempt]string{
	signedIn:    "0",
	wrongSecret: "50034 50053 50056 50064 50126 7000215",
	firstStepPassed: `50055 50072 50074 50076 50079 50097 50125 50127 50129 50140 50144 50158 500121
		53000 53001 53002 53003 53004 530031 530032 65001`,
})

// entraErrors are the names that the unified audit log gave before it had numbers.
var entraErrors = attemptsOf(map[attempt]string{
	wrongSecret: "InvalidUserNameOrPassword UserAccountNotFound IdsLocked",
	firstStepPassed: `InvalidPasswordExpiredPassword UserStrongAuthEnrollmentRequiredInterrupt UserStrongAuthClientAuthNRequiredInterrupt
		UserStrongAuthClientAuthNRequired UserStrongAuthEnrollmentRequired KmsiInterrupt BlockedByConditionalAccess ExternalSecurityChallenge`,
})

func attemptsOf(lists map[attempt]string) map[string]attempt {
	all := map[string]attempt{}
	for a, list := range lists {
		for word := range strings.FieldsSeq(list) {
			all[word] = a
		}
	}
	return all
}

func entraAttempt(fields []bundle.Field) attempt {
	if code := signInCode(fields); code != "" {
		return cmp.Or(entraCodes[code], refused)
	}
	return attempt{}
}

// auditAttempt looks at the error before the operation, since UserLoggedIn is also written for a sign-in that was
// interrupted.
func auditAttempt(fields []bundle.Field) attempt {
	operation := evidence.First(fields, "Operation")
	if operation != "UserLoggedIn" && operation != "UserLoginFailed" {
		return attempt{}
	}
	if code := evidence.First(fields, "ErrorNumber"); code != "" && code != "0" {
		return cmp.Or(entraCodes[code], refused)
	}
	if name := evidence.First(fields, "LogonError"); name != "" && name != "None" {
		return cmp.Or(entraErrors[name], refused)
	}
	if operation == "UserLoggedIn" {
		return signedIn
	}
	return wrongSecret
}

func defenderAttempt(fields []bundle.Field) attempt {
	switch evidence.First(fields, "ActionType") {
	case "LogonSuccess":
		return signedIn
	case "LogonFailed":
		return wrongSecret
	}
	return attempt{}
}

func awsAttempt(fields []bundle.Field) attempt {
	var result string
	switch evidence.First(fields, "eventName") {
	case "ConsoleLogin":
		result = evidence.First(fields, "responseElements.ConsoleLogin")
	case "UserAuthentication": // IAM Identity Center logs a success so, and a failure as the step that failed
		result = evidence.First(fields, "serviceEventDetails.UserAuthentication")
	case "CredentialVerification":
		if result = evidence.First(fields, "serviceEventDetails.CredentialVerification"); result == "Success" {
			return firstStepPassed
		}
		if kind := evidence.First(fields, "additionalEventData.CredentialType"); kind != "" && kind != "PASSWORD" {
			return refused
		}
	default:
		return attempt{}
	}
	// The console's CSV has no response.
	if result == "Failure" || evidence.First(fields, "errorMessage", "errorCode") != "" {
		return wrongSecret
	}
	if result == "Success" {
		return signedIn
	}
	return attempt{}
}

func oktaAttempt(fields []bundle.Field) attempt {
	result, reason := evidence.First(fields, "outcome.result"), evidence.First(fields, "outcome.reason")
	switch event := evidence.First(fields, "eventType"); {
	case event == "user.session.start" && result == "SUCCESS":
		return signedIn
	case event == "user.session.start" && result == "FAILURE":
		if reason == "" || slices.Contains([]string{"INVALID_CREDENTIALS", "VERIFICATION_ERROR", "LOCKED_OUT", "UNKNOWN_USER"}, reason) {
			return wrongSecret
		}
		return refused
	// Identity Engine logs a password as one factor among others.
	case event == "user.authentication.auth_via_mfa" && result == "FAILURE":
		if strings.Contains(evidence.First(fields, "debugContext.debugData.factor"), "PASSWORD") {
			return wrongSecret
		}
		return refused
	}
	return attempt{}
}

var workspaceEvents = attemptsOf(map[attempt]string{
	signedIn: "login_success", wrongSecret: "login_failure", firstStepPassed: "login_challenge login_verification",
})

func workspaceAttempt(fields []bundle.Field) attempt {
	return workspaceEvents[evidence.First(fields, "events.name", "protoPayload.metadata.event.eventName")]
}
