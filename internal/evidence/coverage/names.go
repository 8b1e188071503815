package coverage

// The names that the readers give, and that a page has to know. They are here since its module cannot hold the readers.

// Kinds of record.
const (
	WindowsEvent     = "windows-event"
	WindowsDetection = "windows-detection"
	LinuxEvent       = "linux-event"
	CloudEvent       = "cloud-event"
)

// The fields that mark a doubtful time. Package evidence says what each holds.
const (
	UnzonedField = "TimeZoneAssumed"
	YearField    = "YearAssumed"
	SecondField  = "SecondOfLog"
)

// WorkspaceField names the workspace of a Sentinel incident.
const WorkspaceField = "Workspace"

// SigmaCredit follows a rule's title in the statement of a match, and leads to its author.
const SigmaCredit = "This matches a Sigma rule "
