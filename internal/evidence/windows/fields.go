package windows

import (
	"slices"
	"strings"

	"exhibit/bundle"
)

type fields []bundle.Field

func (f *fields) add(name, value bundle.Text) {
	*f = append(*f, bundle.Field{Name: name, Value: value})
}

func (f fields) index(name bundle.Text) int {
	return slices.IndexFunc(f, func(field bundle.Field) bool { return field.Name == name })
}

func (f fields) has(name bundle.Text) bool { return f.index(name) >= 0 }

func (f fields) get(name bundle.Text) bundle.Text {
	if i := f.index(name); i >= 0 {
		return f[i].Value
	}
	return ""
}

// take removes the first field with one of the names, trying them in order, and returns its value.
func (f *fields) take(names ...bundle.Text) bundle.Text {
	for _, name := range names {
		if i := f.index(name); i >= 0 {
			value := (*f)[i].Value
			*f = slices.Delete(*f, i, i+1)
			return value
		}
	}
	return ""
}

func (f *fields) takeAll(name bundle.Text) (values []bundle.Text) {
	*f = slices.DeleteFunc(*f, func(field bundle.Field) bool {
		if field.Name == name {
			values = append(values, field.Value)
		}
		return field.Name == name
	})
	return values
}

func (f fields) hasPrefix(prefix string) bool {
	return slices.ContainsFunc(f, func(field bundle.Field) bool { return strings.HasPrefix(string(field.Name), prefix) })
}

func (f fields) trimPrefix(prefixes ...string) {
	for i := range f {
		for _, prefix := range prefixes {
			f[i].Name = bundle.Text(strings.TrimPrefix(string(f[i].Name), prefix))
		}
	}
}

// without drops the fields whose value is none, an export's way of writing that there is no value.
func (f fields) without(none bundle.Text) fields {
	return slices.DeleteFunc(f, func(field bundle.Field) bool { return field.Value == none })
}

// rename renames a field, unless its new name is taken.
func (f fields) rename(from, to bundle.Text) {
	if f.has(from) && !f.has(to) {
		for i := range f {
			if f[i].Name == from {
				f[i].Name = to
			}
		}
	}
}

// renameAll applies pairs such as "from=to", separated by spaces.
func (f fields) renameAll(pairs string) {
	for pair := range strings.FieldsSeq(pairs) {
		from, to, _ := strings.Cut(pair, "=")
		f.rename(bundle.Text(from), bundle.Text(to))
	}
}

// put adds a field, unless its value is empty or its name is taken.
func (f *fields) put(name, value bundle.Text) {
	if value != "" && !f.has(name) {
		f.add(name, value)
	}
}

// names splits a list at its commas.
func names(list string) (all []bundle.Text) {
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); name != "" {
			all = append(all, bundle.Text(name))
		}
	}
	return all
}
