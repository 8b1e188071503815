package linux

import (
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"strconv"
	"strings"

	"exhibit/internal/evidence"
)

var (
	// encoded names the values that auditd writes in quotes if they are plain, and in hexadecimal otherwise.
	encoded = setOf("acct cmd comm cwd data dir exe file grp key name new_group ocomm path proctitle watch root_dir vm")
	// spaced names the values that ausearch and auoms write with spaces in them, and no quotes.
	spaced = setOf("proctitle cmd cmdline")
)

// eachPair gives use each name=value, decoded. Words that are in no pair, as in a denial by SELinux, are given as "text".
func (p *auditPart) eachPair(body string, use func(name, value string)) {
	var words []string
	for body != "" {
		// 0x1d comes before the names that auditd has looked up.
		if body[0] == ' ' || body[0] == 0x1d {
			body = body[1:]
			continue
		}
		end := endOfWord(body)
		name, _, isPair := strings.Cut(body[:end], "=")
		if !isPair || name == "" {
			words, body = append(words, body[:end]), body[end:]
			continue
		}
		var value string
		switch body = body[len(name)+1:]; {
		case name == "msg" && strings.HasPrefix(body, "'"): // a program's own pairs
			body = body[1:]
			if last := strings.LastIndexByte(body, '\''); last >= 0 {
				value, body = body[:last], body[last+1:]
				p.eachPair(value, use)
			}
			continue
		case strings.HasPrefix(body, `"`):
			value, body = p.cutQuoted(name, body[1:])
		case strings.HasPrefix(body, "{ "):
			value, body, _ = strings.Cut(body[2:], " }")
		case p.isPlain && (spaced[name] || p.kind == "EXECVE" && isArgument(name)):
			end = p.endOfSpaced(name, body)
			value, body = strings.TrimSpace(body[:end]), body[end:]
		default:
			end = endOfWord(body)
			if value, body = body[:end], body[end:]; !p.isPlain && (encoded[name] || p.kind == "EXECVE" && isArgument(name)) {
				value = decodeHex(value)
			}
		}
		use(name, value)
	}
	use("text", strings.Join(words, " "))
}

func endOfWord(text string) int {
	for i := range len(text) {
		if text[i] == ' ' || text[i] == 0x1d {
			return i
		}
	}
	return len(text)
}

// cutQuoted cuts a value at its closing quote. Only auoms escapes a quotation mark within a value.
func (p *auditPart) cutQuoted(name, text string) (value, rest string) {
	if !strings.HasPrefix(p.kind, "AUOMS_") {
		value, rest, _ = strings.Cut(text, `"`)
		return value, rest
	}
	end := endOfQuoted(text)
	// auoms does not escape the quotes that it puts around an argument, so only the next pair shows where a command
	// ends.
	if name == "cmdline" {
		end = max(end, strings.LastIndex(text, `" redactors=`))
	}
	return strings.ReplaceAll(text[:end], `\"`, `"`), text[min(end+1, len(text)):]
}

// endOfSpaced returns where a value with spaces in it ends: at the pair that is known to follow it, or else at the
// text's end.
func (p *auditPart) endOfSpaced(name, text string) int {
	end := -1
	switch {
	case strings.HasPrefix(p.kind, "AUOMS_"):
		if end = strings.LastIndex(text, " redactors="); end < 0 {
			end = strings.LastIndex(text, " containerid=")
		}
	case name == "cmd":
		if end = strings.LastIndex(text, " exe="); end < 0 {
			end = strings.LastIndex(text, " terminal=")
		}
	case isArgument(name):
		end = strings.Index(text, " a"+strconv.Itoa(numberAt(name[1:], 9)+1)+"=")
	}
	if end < 0 {
		return len(text)
	}
	return end
}

// decodeHex decodes a value. The zero bytes between a command's arguments become spaces, and the bytes between a rule's
// keys become commas.
func decodeHex(value string) string {
	text, err := hex.DecodeString(value)
	if err != nil {
		return value
	}
	for i, c := range text {
		switch c {
		case 0:
			text[i] = ' '
		case 1:
			text[i] = ','
		}
	}
	return string(text)
}

// putSocket reads a struct sockaddr, whose family is in the host's order and whose port is in the network's.
func putSocket(r *evidence.Record, saddr, call string) {
	const inet, inet6 = 2, 10
	raw, err := hex.DecodeString(saddr)
	if err != nil || len(raw) < 8 {
		return
	}
	var address netip.Addr
	switch family := raw[0] | raw[1]; {
	case family == inet:
		address = netip.AddrFrom4([4]byte(raw[4:8]))
	case family == inet6 && len(raw) >= 24:
		address = netip.AddrFrom16([16]byte(raw[8:24])).Unmap()
	default:
		return
	}
	side := "Destination"
	if strings.HasPrefix(call, "accept") || strings.HasPrefix(call, "recv") {
		side = "Source"
	} else if call == "bind" {
		side = "Local"
	}
	r.Put(side+"Ip", address.String())
	r.Put(side+"Port", strconv.Itoa(int(binary.BigEndian.Uint16(raw[2:]))))
}

// numbered reads a list of number=name.
func numbered(list string) map[string]string {
	names := map[string]string{}
	for item := range strings.FieldsSeq(list) {
		number, name, _ := strings.Cut(item, "=")
		names[number] = name
	}
	return names
}

// auditKinds names the types of record, which the kernel's own log gives only as numbers.
var auditKinds = numbered(`1006=LOGIN 1100=USER_AUTH 1101=USER_ACCT 1102=USER_MGMT 1103=CRED_ACQ 1104=CRED_DISP 1105=USER_START
	1106=USER_END 1108=USER_CHAUTHTOK 1109=USER_ERR 1110=CRED_REFR 1112=USER_LOGIN 1113=USER_LOGOUT 1114=ADD_USER 1115=DEL_USER
	1116=ADD_GROUP 1117=DEL_GROUP 1123=USER_CMD 1130=SERVICE_START 1131=SERVICE_STOP 1300=SYSCALL 1302=PATH 1305=CONFIG_CHANGE
	1306=SOCKADDR 1307=CWD 1309=EXECVE 1319=TTY 1320=EOE 1325=NETFILTER_CFG 1326=SECCOMP 1327=PROCTITLE 1330=KERN_MODULE 1334=BPF
	1400=AVC 1700=ANOM_PROMISCUOUS 1701=ANOM_ABEND`)

// syscallName names the calls that audit rules commonly watch, and returns "" for other numbers.
func syscallName(arch, call string) string {
	if !isNumber(call) {
		return call
	}
	return syscalls[arch][call]
}

// syscalls are by audit's number for an architecture.
var syscalls = map[string]map[string]string{
	// x86_64
	"c000003e": numbered(`2=open 41=socket 42=connect 43=accept 44=sendto 45=recvfrom 46=sendmsg 47=recvmsg 49=bind 50=listen 56=clone 57=fork
		58=vfork 59=execve 62=kill 76=truncate 77=ftruncate 82=rename 83=mkdir 84=rmdir 85=creat 86=link 87=unlink 88=symlink
		90=chmod 91=fchmod 92=chown 93=fchown 94=lchown 99=sysinfo 101=ptrace 103=syslog 105=setuid 106=setgid 113=setreuid
		117=setresuid 133=mknod 135=personality 159=adjtimex 161=chroot 164=settimeofday 165=mount 166=umount2 170=sethostname
		175=init_module 176=delete_module 188=setxattr 197=removexattr 227=clock_settime 257=openat 258=mkdirat 259=mknodat
		260=fchownat 263=unlinkat 264=renameat 265=linkat 266=symlinkat 268=fchmodat 272=unshare 280=utimensat 288=accept4
		308=setns 313=finit_module 316=renameat2 319=memfd_create 321=bpf 322=execveat 437=openat2`),
	// aarch64
	"c00000b7": numbered(`5=setxattr 14=removexattr 33=mknodat 34=mkdirat 35=unlinkat 36=symlinkat 37=linkat 38=renameat 39=umount2 40=mount
		45=truncate 46=ftruncate 51=chroot 52=fchmod 53=fchmodat 54=fchownat 55=fchown 56=openat 88=utimensat 92=personality
		97=unshare 105=init_module 106=delete_module 112=clock_settime 116=syslog 117=ptrace 129=kill 144=setgid 145=setreuid
		146=setuid 147=setresuid 161=sethostname 170=settimeofday 171=adjtimex 179=sysinfo 198=socket 200=bind 201=listen
		202=accept 203=connect 206=sendto 207=recvfrom 211=sendmsg 212=recvmsg 220=clone 221=execve 242=accept4 268=setns
		273=finit_module 276=renameat2 279=memfd_create 280=bpf 281=execveat 437=openat2`),
	// i386
	"40000003": numbered(`2=fork 5=open 8=creat 9=link 10=unlink 11=execve 14=mknod 15=chmod 16=lchown 21=mount 23=setuid 26=ptrace 37=kill
		38=rename 39=mkdir 40=rmdir 46=setgid 52=umount2 61=chroot 70=setreuid 74=sethostname 79=settimeofday 83=symlink
		92=truncate 93=ftruncate 94=fchmod 95=fchown 103=syslog 116=sysinfo 120=clone 124=adjtimex 128=init_module
		129=delete_module 136=personality 164=setresuid 182=chown 190=vfork 226=setxattr 235=removexattr 264=clock_settime
		295=openat 296=mkdirat 297=mknodat 298=fchownat 301=unlinkat 302=renameat 303=linkat 304=symlinkat 306=fchmodat
		310=unshare 320=utimensat 346=setns 350=finit_module 353=renameat2 356=memfd_create 357=bpf 358=execveat 359=socket
		361=bind 362=connect 363=listen 364=accept4 369=sendto 370=sendmsg 371=recvfrom 372=recvmsg 437=openat2`),
}
