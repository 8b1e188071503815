package artefact

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"exhibit/internal/evidence"
	"exhibit/internal/evidence/plain"
)

// An Inventory is one of Amcache's lists, each of whose keys is an entry.
type Inventory struct {
	// Keys is the path of the list's keys in the hive.
	Keys string
	// signs are values that only this list's keys have together, or nil if there are none.
	signs []string
	entry string
	// columns identify AmcacheParser's table of this list. The first has the time.
	columns string
	fields  []inventoryField
}

// An inventoryField is a record's field, and the names that it may have in the hive or in the table. The first with a
// value is used.
type inventoryField struct {
	name string
	from []string
}

// inventoryFields takes each field's name and then any other names that it is found under.
func inventoryFields(lists ...string) (all []inventoryField) {
	for _, list := range lists {
		names := strings.Fields(list)
		all = append(all, inventoryField{names[0], names})
	}
	return all
}

// keyName stands for the name of an entry's key, as it does in the tables.
const keyName = "KeyName"

// Inventories has the lists of Windows 10 and later, and those of the older layout, whose values have numbers for names.
var Inventories = []Inventory{
	{`Root\InventoryApplicationFile\*`, []string{"LowerCaseLongPath"}, "file", "FileKeyLastWriteTimestamp SHA1 FullPath", inventoryFields(
		"Path LowerCaseLongPath FullPath", "Sha1 FileId SHA1", "Size", "OriginalFileName", "Publisher", "ProductName", "Version", "LinkDate", "BinaryType", "ProgramId")},
	{`Root\File\*\*`, []string{"15", "101"}, "file", "FileIDLastWriteTimestamp SHA1 FullPath", inventoryFields(
		"Path 15 FullPath", "Sha1 101 SHA1", "Size 6 FileSize", "Publisher 1 CompanyName", "ProductName 0", "Version 5 FileVersionString",
		"Description c FileDescription", "LinkDate f", "Created 12", "Modified 17 LastModifiedStore", "ProgramId 100 ProgramID")},
	{`Root\InventoryDriverBinary\*`, []string{"DriverName", "DriverSigned"}, "driver", "KeyLastWriteTimestamp DriverName DriverSigned", inventoryFields(
		"Path "+keyName, "Sha1 DriverId", "Publisher DriverCompany", "ProductName Product", "Version DriverVersion", "ServiceName Service", "Signed DriverSigned")},
	{`Root\InventoryApplication\*`, []string{"ProgramInstanceId", "RootDirPath"}, "program", "KeyLastWriteTimestamp ProgramId RootDirPath", inventoryFields(
		"Name", "Version", "Publisher", "InstallDate", "Folder RootDirPath", "UninstallString", "ProgramId")},
	{`Root\Programs\*`, nil, "program", "LastWriteTimestamp ProgramID ProgramName_0", inventoryFields(
		"Name 0 ProgramName_0", "Version 1 ProgramVersion_1", "Publisher 2 VendorName_2", "InstallDate a InstallDateEpoch_a", "ProgramId ProgramID "+keyName)},
	{`Root\InventoryApplicationShortcut\*`, []string{"ShortcutPath"}, "shortcut", "KeyLastWriteTimestamp KeyName LnkName", inventoryFields(
		"Path ShortcutPath LnkName")},
	{`Root\InventoryDevicePnp\*`, nil, "device", "KeyLastWriteTimestamp BusReportedDescription Enumerator", inventoryFields(
		"Device "+keyName, "Description", "Manufacturer", "Model", "Class", "ServiceName Service")},
	{`Root\InventoryDeviceContainer\*`, nil, "device", "KeyLastWriteTimestamp DiscoveryMethod ModelName", inventoryFields(
		"Device "+keyName, "Description FriendlyName", "Manufacturer", "Model ModelName", "Class PrimaryCategory")},
	{`Root\InventoryDriverPackage\*`, nil, "driver-package", "KeyLastWriteTimestamp Hwids SYSFILE", inventoryFields(
		"Name "+keyName, "Version", "Publisher Provider", "Class", "Folder Directory")},
}

// Shows reports whether a key's values alone show that it is of this list.
func (in *Inventory) Shows(values map[string]string) bool {
	return in.signs != nil && !slices.ContainsFunc(in.signs, func(name string) bool { _, has := values[name]; return !has })
}

// Add adds the record of one key. written is the time of the key's last write.
func (in *Inventory) Add(position, key, written string, values map[string]string, out *evidence.Sink) error {
	values[keyName] = key
	return in.add(position, written, func(name string) string { return values[name] }, out)
}

func (in *Inventory) add(position, written string, get func(name string) string, out *evidence.Sink) error {
	r := newRecord(Amcache, position)
	r.Put("Time", written)
	r.Put("Entry", in.entry)
	for _, f := range in.fields {
		for _, name := range f.from {
			if value := get(name); value != "" {
				r.Put(f.name, inventoryValue(f.name, value))
				break
			}
		}
	}
	return addTimed(r, out)
}

// inventoryValue gives one spelling to the values that the hive's versions and the tables each spell differently.
func inventoryValue(field, value string) string {
	switch field {
	case "Path":
		return strings.ReplaceAll(value, "/", `\`)
	case "Sha1":
		const padded = 44
		if len(value) == padded {
			value = strings.TrimPrefix(value, "0000")
		}
		return strings.ToLower(value)
	case "Size":
		if digits, isHex := strings.CutPrefix(value, "0x"); isHex {
			if size, err := strconv.ParseInt(digits, 16, 64); err == nil {
				return decimal(size)
			}
		}
	case "Signed":
		if signed, err := strconv.ParseBool(value); err == nil {
			return strconv.FormatBool(signed)
		}
	case "LinkDate", "InstallDate", "Created", "Modified":
		return inventoryTime(value)
	}
	return value
}

// inventoryTime keeps whole seconds, as the tables do.
func inventoryTime(text string) string {
	if count, err := strconv.ParseUint(text, 10, 64); err == nil && count > 1<<32 {
		text = evidence.FileTime(count)
	}
	var r evidence.Record
	if utc.SetAnyTime(&r, text) {
		return r.Time.Format(time.RFC3339)
	}
	// The hive has the month first in every language.
	if t, err := time.Parse("01/02/2006 15:04:05", text); err == nil {
		return t.Format(time.RFC3339)
	}
	if text == "0" {
		return ""
	}
	return text
}

func amcacheTables() (tables []table) {
	for _, in := range Inventories {
		written, _, _ := strings.Cut(in.columns, " ")
		tables = append(tables, table{in.columns, func(row plain.Row, out *evidence.Sink) error {
			return in.add(row.Position, row.Get(written), row.Get, out)
		}})
	}
	return tables
}
