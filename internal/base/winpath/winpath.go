// Package winpath compares Windows paths as the registry, event logs, memory
// and file systems each write them.
package winpath

import (
	"slices"
	"strings"

	"exhibit/internal/base/lazyregexp"
)

// Extensions are those of files that Windows runs or loads.
const Extensions = `exe|dll|sys|scr|com|cpl|ocx|msi|bat|cmd|ps1|psm1|vbs|vbe|js|jse|wsf|hta|lnk|jar`

var (
	// A program's path starts at a drive, a variable or a backslash, and may hold spaces.
	rooted    = lazyregexp.New(`(?i)(?:[a-z]:\\|%[a-z0-9()]+%\\|\\)[^"<>|?*:\r\n]*?\.(?:` + Extensions + `)(?:$|[\s"',;)])`)
	variables = strings.NewReplacer(
		"%systemroot%", `\windows`, "%windir%", `\windows`, `\systemroot\`, `\windows\`, "%systemdrive%", "",
		"%programfiles%", `\program files`, "%programfiles(x86)%", `\program files (x86)`,
		"%programdata%", `\programdata`, "%allusersprofile%", `\programdata`, "%public%", `\users\public`,
		"%userprofile%", `\users\*`, "%appdata%", `\users\*\appdata\roaming`, "%localappdata%", `\users\*\appdata\local`,
		"%temp%", `\users\*\appdata\local\temp`, "%tmp%", `\users\*\appdata\local\temp`,
	)
)

// Normal returns a path in lower case, with no drive, variable or user's name.
func Normal[T ~string](path T) string {
	p := strings.ReplaceAll(strings.ToLower(strings.Trim(string(path), `" `)), "/", `\`)
	if p = withoutVolume(p); strings.Contains(p, "%") || strings.Contains(p, `\systemroot\`) {
		p = variables.Replace(p)
	}
	// Which user's folder a variable means is not known, so all users count as one.
	for _, profiles := range []string{`\users\`, `\documents and settings\`} {
		if rest, found := strings.CutPrefix(p, profiles); found && rest != "" && rest[0] != '\\' && !strings.HasPrefix(p, `\users\public\`) {
			return `\users\*` + rest[strings.IndexByte(rest+`\`, '\\'):]
		}
	}
	return p
}

func withoutVolume(p string) string {
	if strings.HasPrefix(p, `\\?\`) || strings.HasPrefix(p, `\??\`) {
		p = p[len(`\??\`):]
	}
	if len(p) >= 2 && 'a' <= p[0] && p[0] <= 'z' && p[1] == ':' {
		return p[2:]
	}
	// As Prefetch and ShimCache name a volume.
	if end := strings.IndexByte(p, '}'); end > 0 && strings.HasPrefix(p, `\volume{`) {
		return p[end+1:]
	}
	if strings.HasPrefix(p, `sysvol\`) {
		return p[len("sysvol"):]
	}
	number, found := strings.CutPrefix(p, `\device\harddiskvolume`)
	if rest := strings.TrimLeft(number, "0123456789"); found && rest != number {
		return rest
	}
	return p
}

// A mounted image or a collector's copy has a folder named for the drive, or else shows its root by what lies in it.
var (
	driveFolder = lazyregexp.New(`^(.*)\\[a-z](?:\$|:|%3a)?(\\(?:users|windows|programdata|program files[^\\]*|perflogs|te?mp|\$recycle\.bin)\\.*)$`)
	mountFolder = lazyregexp.New(`^(\\(?:mnt|media|cygdrive)(?:\\[^\\]+)??)\\[a-z](\\.*)$`)
	rootFolder  = lazyregexp.New(`^(.*)(\\(?:users|programdata|program files[^\\]*|perflogs|\$recycle\.bin|windows\\(?:system32|syswow64|temp|tasks))\\.*)$`)
)

// Unmounted is Normal for a path that may start with the folder that its volume was mounted or copied to.
func Unmounted[T ~string](path T) string {
	p := strings.ReplaceAll(strings.ToLower(string(path)), "/", `\`)
	for _, pattern := range []lazyregexp.Regexp{driveFolder, mountFolder, rootFolder} {
		if m := pattern().FindStringSubmatch(p); m != nil && !strings.HasSuffix(m[1], `\users`) { // a user's name may be one letter
			return Normal(m[2])
		}
	}
	return Normal(p)
}

// Base returns the last name of a path, in lower case.
func Base[T ~string](path T) string {
	p := strings.Trim(string(path), `" `)
	return strings.ToLower(p[strings.LastIndexAny(p, `\/`)+1:])
}

// Short is Base as the kernel keeps a process's name, which is cut to 14 bytes.
func Short[T ~string](path T) string {
	name := Base(path)
	return name[:min(len(name), 14)]
}

// longestCommand is Windows' own limit.
const longestCommand = 32 << 10

// Programs returns the paths of the programs and scripts that a command line names, as they are written.
func Programs[T ~string](command T) []string {
	paths := rooted().FindAllString(string(command[:min(len(command), longestCommand)]), 8)
	for i, p := range paths {
		paths[i] = strings.TrimRight(p, " \t\r\n\"',;)")
	}
	return paths
}

func under(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path, folder) })
}

// IsWritable reports whether a normal path is where any user can write.
func IsWritable(path string) bool {
	return under(path, `\users\`, `\programdata\`, `\perflogs\`, `\temp\`, `\tmp\`, `\$recycle.bin\`, `\recycler\`,
		`\windows\temp\`, `\windows\tasks\`, `\windows\tracing\`, `\windows\system32\tasks\`, `\windows\system32\spool\drivers\color\`) &&
		!under(path, defender) || strings.Contains(path, `\..\`)
}

const defender = `\programdata\microsoft\windows defender\platform\`

// IsShared reports whether a normal path is where all users can write, and not even an installer runs from.
func IsShared(path string) bool {
	return under(path, `\users\public\`, `\perflogs\`, `\$recycle.bin\`, `\recycler\`, `\windows\tasks\`)
}

// IsStaging reports whether a normal path is where installers leave nothing that is meant to stay.
func IsStaging(path string) bool {
	folder := path[:strings.LastIndexByte(path, '\\')+1]
	return IsShared(path) || under(path, `\temp\`, `\tmp\`, `\windows\temp\`,
		`\users\*\appdata\local\temp\`, `\users\*\local settings\temp\`, `\users\*\downloads\`) ||
		slices.Contains([]string{`\programdata\`, `\users\*\appdata\roaming\`, `\users\*\appdata\local\`, `\users\*\application data\`}, folder)
}

// IsProtected reports whether only an administrator can write at a normal path.
func IsProtected(path string) bool {
	return under(path, `\windows\`, `\program files\`, `\program files (x86)\`, defender) && !IsWritable(path)
}
