package sigma

import (
	"strings"

	"exhibit/internal/evidence/cloud"
	"exhibit/internal/evidence/linux"
	"exhibit/internal/evidence/network"
)

func ids(channel, list string) []feed { return events(channel, strings.Fields(list)...) }

func service(name, list string) (feeds []feed) {
	for _, channel := range services[name] {
		feeds = append(feeds, ids(channel, list)...)
	}
	return feeds
}

// telling has the fields that tell a reader most about an event: what was acted on, by whom, and from where. They are
// named as the record has them. Of names joined by "|", one is enough.
var telling = []struct {
	feeds  []feed
	fields string
}{
	{ids(security, "1102 4608 4616 4719 4739 4817 4902 4906 4907 4908 4912"), "SubjectUserName, SubcategoryGuid, AuditPolicyChanges, DomainPolicyChanged, ObjectName, NewTime"},
	{ids(security, "4624 4625"), "TargetUserName, LogonType, IpAddress, WorkstationName"},
	{ids(security, "4634 4647 4800 4801"), "TargetUserName, LogonType"},
	{ids(security, "4648"), "TargetUserName, TargetServerName, SubjectUserName, ProcessName, IpAddress"},
	{ids(security, "4656 4658 4660 4661 4663 4670"), "ObjectName, SubjectUserName, ProcessName"},
	{ids(security, "4657"), "ObjectName, ObjectValueName, NewValue, SubjectUserName, ProcessName"},
	{ids(security, "4662"), "SubjectUserName, ObjectName, AccessMask"},
	{ids(security, "4672 4673 4674"), "SubjectUserName, ObjectName|Service, ProcessName"},
	{ids(security, "4688"), "NewProcessName, CommandLine, ParentProcessName, SubjectUserName"},
	{ids(security, "4689 4703"), "ProcessName, SubjectUserName"},
	{ids(security, "4611 4610 4614 4622"), "LogonProcessName|AuthenticationPackageName|NotificationPackageName|SecurityPackageName, SubjectUserName"},
	{ids(security, "4692 4693 4694 4695 5376 5377 5379 5381 5382"), "SubjectUserName, TargetName|Resource|RecoveryServer"},
	{ids(security, "4697"), "ServiceName, ServiceFileName, SubjectUserName"},
	{ids(security, "4698 4699 4700 4701 4702"), "TaskName, SubjectUserName"},
	{ids(security, "4704 4705 4717 4718"), "TargetSid, PrivilegeList|AccessGranted|AccessRemoved, SubjectUserName"},
	{ids(security, "4706 4707 4716 4865 4866 4867"), "DomainName|ForestRoot, SubjectUserName"},
	{ids(security, "4720 4722 4723 4724 4725 4726 4738 4740 4741 4742 4743 4765 4766 4767 4780 4782 4794"), "TargetUserName|TargetSid, SubjectUserName, Workstation"},
	{ids(security, "4727 4730 4731 4734 4735 4737 4754 4755 4758 4764"), "TargetUserName|TargetSid, SubjectUserName"},
	{ids(security, "4728 4729 4732 4733 4746 4751 4756 4757 4761"), "MemberName|MemberSid, TargetUserName|TargetSid, SubjectUserName"},
	{ids(security, "4768 4769 4770 4771 4772 4773"), "TargetUserName, ServiceName, IpAddress"},
	{ids(security, "4776"), "TargetUserName, Workstation, Status"},
	{ids(security, "4778 4779 4825"), "AccountName, ClientName, ClientAddress"},
	{ids(security, "4781"), "OldTargetUserName, NewTargetUserName, SubjectUserName"},
	{ids(security, "4798 4799"), "TargetUserName|TargetSid, SubjectUserName, CallerProcessName"},
	{ids(security, "4886 4887 4888"), "Requester, Subject, Attributes"},
	{ids(security, "4904 4905"), "AuditSourceName, ProcessName, SubjectUserName"},
	{ids(security, "4946 4947 4948 4950"), "RuleName|SettingType, SettingValue, ProfileChanged"},
	{ids(security, "4964"), "TargetUserName, SidList"},
	{ids(security, "5136 5137 5138 5139 5141"), "ObjectDN|NewObjectDN, AttributeLDAPDisplayName|ObjectClass, SubjectUserName"},
	{ids(security, "5140 5142 5143 5144 5145"), "ShareName, RelativeTargetName|ShareLocalPath, SubjectUserName, IpAddress"},
	{ids(security, "5152 5154 5156 5157 5158"), "Application, SourceAddress, DestAddress, DestPort"},
	{ids(security, "6416"), "DeviceDescription, ClassName, SubjectUserName"},

	{ids(sysmon, "1"), "Image, CommandLine, ParentImage, User"},
	{ids(sysmon, "2 11 15 23 26 27 28 29"), "TargetFilename, Image, User"},
	{ids(sysmon, "3"), "Image, DestinationIp, DestinationPort, DestinationHostname, User"},
	{ids(sysmon, "4 16"), "State|Configuration"},
	{ids(sysmon, "5 9 24 25"), "Image, Device|Type, User"},
	{ids(sysmon, "6 7"), "ImageLoaded, Image, Signature"},
	{ids(sysmon, "8 10"), "SourceImage, TargetImage, GrantedAccess|StartFunction, SourceUser"},
	{ids(sysmon, "12 13 14"), "TargetObject, Details|NewName|EventType, Image, User"},
	{ids(sysmon, "17 18"), "PipeName, Image, User"},
	{ids(sysmon, "19 20 21"), "Name|Consumer, Query|Destination|Filter, User"},
	{ids(sysmon, "22"), "QueryName, Image, User"},

	{ids("system", "104"), "Channel, SubjectUserName"},
	{ids("system", "7045"), "ServiceName, ImagePath, AccountName"},
	{service("powershell", "4104"), "Path"},
	{service("taskscheduler", "100 102 106 129 140 141 142 200 201"), "TaskName, ActionName|Path, UserContext|UserName"},
	{ids(defender, "1006 1007 1008 1015 1116 1117 1118 1119"), "Threat Name, Path, Process Name, Detection User"},
	{ids(defender, "1121 1122"), "Path, Process Name, User"},
	{ids(defender, "5007"), "New Value|Old Value"},
	{service("bits-client", "3 4 59 60 61 16403"), "jobTitle|name, url|RemoteName, LocalName|processPath, jobOwner|User"},
	{service("firewall-as", "2004 2005 2006 2052 2071 2073 2097 2099"), "RuleName, ApplicationPath, LocalPorts, ModifyingApplication"},
	{service("terminalservices-localsessionmanager", "21 22 23 24 25"), "User, Address"},
	{service("wmi", "5857 5858 5859 5860 5861"), "ESS|Query|ProviderPath|Operation, CONSUMER, User"},

	{every(linux.KindEvent), "CommandLine|Path|Action|Message, Image|Program, User, TargetUserName, Group, SourceIp|SourceHostname"},
	{linuxes("auditd"), "CommandLine|Action|type, Path, Image, User, TargetUserName, SourceIp|DestinationIp"},
	{linuxes("sudo"), "CommandLine|Action|Message, User, TargetUserName"},
	{linuxes("process_creation"), "Image, CommandLine, ParentImage, User"},
	{linuxes("network_connection"), "Image, DestinationIp, DestinationPort, User"},
	{linuxes("file_event file_delete"), "TargetFilename|Path, Image, User"},
	{linuxes("crontab"), "CommandLine|Environment, Schedule, User"},
	{linuxes("systemd_unit"), "CommandLine|ExecStart, Description, User"},
	{linuxes("authorized_keys"), "Fingerprint, Comment, CommandLine"},
	{every(linux.KindRequest), "cs-method, Url|cs-uri-stem|Request, sc-status, SourceIp|SourceHostname, User"},

	{every(cloud.Kind), "eventName|operationName|ActionType, User, TargetUserName, SourceIp"},
	{clouds("aws/cloudtrail"), "eventName, User, SourceIp, " + strings.Join(strings.Fields(`TargetUserName requestParameters.userName requestParameters.roleName
		requestParameters.groupName requestParameters.bucketName requestParameters.instanceId requestParameters.functionName requestParameters.secretId
		requestParameters.name requestParameters.groupId requestParameters.snapshotId requestParameters.roleArn resources.ARN`), "|") + ", errorCode"},
	{clouds("m365/audit"), "Operation, User|UserId, TargetUserName|ObjectId, SourceIp"},
	{clouds("azure/signinlogs"), "User|userPrincipalName, SourceIp, appDisplayName, ResultType"},
	{clouds("azure/auditlogs"), "OperationName|operationName|activityDisplayName|properties.message, User, TargetUserName|targetResources.displayName, SourceIp"},
	{clouds("azure/riskdetection"), "riskEventType, User, SourceIp, riskLevel"},
	{clouds("azure/activitylogs"), "operationName|OperationNameValue, User, resourceId, SourceIp"},
	{clouds("okta/okta"), "eventType, User, TargetUserName|target.displayName, SourceIp, outcome.result"},
	{clouds("gcp/gcp.audit"), "protoPayload.methodName|gcp.audit.method_name, User, TargetUserName, protoPayload.resourceName, SourceIp"},

	{every(network.Flow), "SourceIp, DestinationIp, DestinationPort, Service"},
	{every(network.DNS), "Query, QueryType, SourceIp"},
	{every(network.HTTP), "Method, Host, Uri, SourceIp, DestinationIp"},
	{every(network.TLS), "ServerName|Subject, SourceIp, DestinationIp"},
	{every(network.Alert), "Signature, SourceIp, DestinationIp"},
	{every(network.Other), "name|operation|client|certificate.subject, SourceIp, DestinationIp"},
}
