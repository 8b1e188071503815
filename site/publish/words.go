package publish

import (
	"slices"
	"strings"
	"unicode"

	"exhibit/internal/base/lazyregexp"
)

// setOf splits a list at white space. An underscore stands for a space within an item.
func setOf(list string) map[string]bool {
	set := map[string]bool{}
	for item := range strings.FieldsSeq(list) {
		set[strings.ReplaceAll(item, "_", " ")] = true
	}
	return set
}

// genericNames are the same on every system, and no person logs on under one. They are never masked. Administrator,
// root and Guest are not among them.
var genericNames = setOf(`system localsystem local_system local_service localservice network_service networkservice anonymous_logon
	nt_authority nt_service nt-autorität autorite_nt builtin window_manager font_driver_host iis_apppool workgroup localhost localdomain
	everyone users guests authenticated_users interactive public default default_user all_users shared aws_internal
	administrators domain_admins enterprise_admins schema_admins domain_users domain_computers domain_controllers dnsadmins
	remote_desktop_users remote_management_users backup_operators account_operators server_operators print_operators
	true false null none n/a na nan unknown not_available unset (unknown) (none) (null) [removed]`)

// notAName matches a placeholder, a Windows message code, a well-known SID or GUID, or an AWS service.
var notAName = lazyregexp.New(`^(?:[^\pL\pN]*|%%\d+|0x[0-9a-f]+|s-1-\d+(?:-\d{1,4}){1,2}|[a-z0-9.-]+\.amazonaws\.com|\{?[0-]{36}\}?|` +
	// The rights to replicate a directory, the classes of a domain and a user, the kinds of auditing, and COM's own classes.
	`1131f6a[a-e]-9c07-11d1-f79f-00c04fc2dcd2|89e95b76-444d-4c62-991a-0facbeda640c|19195a5b-6da0-11d0-afd3-00c04fd930c9|` +
	`[0-9a-f]{8}-(?:0de6-11d0-a285-00aa003049e2|69ae-11d9-bed3-505054503030|0000-0000-c000-000000000046)|aws-run[a-z]+script)$`)

func isGeneric(name string) bool { return genericNames[name] || notAName.MatchString(name) }

// everyday words are in every path, command and address. Anyone can put one in the logs as an account's name, by trying
// to log on as it. Masking "bin" in /usr/bin would hide nothing, and would tell what the stand-in stands for.
var everyday = setOf(`about access account accounts action active ad add address admins agent alert alerts all amcache amazon amazonaws and api app application apps arpa
	attack attacks audit auth aws azure azuread backup bash bin blob boot build cache case cases client cloud cloudapp cmd co code collection com command compute computer config configuration
	console consolehost control copy core corp cron csv daemon dat data database db debug default delete demo deploy desktop dev device dir directory disk document dll dns docker domain
	download drive driver ec2 edu email encoded enterprise error etc event events evidence evtx exchange exe export file files for from ftp games get git global gmail google googlemail gov group gz
	help hidden history home host hostname hosts hotmail http https hve iam icloud id image incident index info install int internal intra intranet java job json jsonl key lab lan laptop lib linux list live
	local log login logon logs lsass mail mailbox main man management manager master media member message method microsoft monitor msdcs mysql name net network new news nginx node not ntuser
	office onmicrosoft open openssh operational operator opt org outlook outside owner pass password path php policy port postgres power powershell print private process prod profile
	program protonmail proxy python remote report resource role run sbin script secret security server service services session set setup share sharepoint shell site smb source sql src ssh sshd sts
	start status storage subject subsystem sudo support svc sync sys syslog sysmon system tar target task tcp team temp terminal test the time tmp tool tools txt type udp unix update upload url user
	username users usr usrclass value var version view vpn web win windows with work workstation wpad www xml yahoo zip zone`)

// builtIn accounts are masked, but only as whole words: "admin" is in "sysadmin" whoever the accounts are.
var builtIn = setOf(`administrator admin guest`)

func isNotLetter(r rune) bool { return !unicode.IsLetter(r) }

func lettersOf(name string) []string { return strings.FieldsFunc(name, isNotLetter) }

// isEveryday reports whether a name has nothing but everyday words, and the marks between them.
func isEveryday(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" .-_/", r) })
	return !slices.ContainsFunc(words, func(word string) bool { return !everyday[word] && len(word) > 2 })
}

// couldBeProse is true of a name that has only ASCII letters and spaces, and so could be ordinary words.
func couldBeProse(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r != ' ' && (r > unicode.MaxASCII || isNotLetter(r)) })
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }
