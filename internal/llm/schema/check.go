package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// Decode checks data against the schema, and reads it into v.
//
// The error goes into a prompt, which a replay must build again. So it is the same each
// time, and never repeats the data. The library's own error promises neither.
func Decode(s *Schema, data []byte, v any) error {
	var value any
	if json.Unmarshal(data, &value) != nil {
		return errors.New("it is not one complete JSON value with distinct keys")
	}
	if !fits(s, value) {
		return locate(s, value, "$")
	}
	if json.Unmarshal(data, v) != nil {
		return errors.New("whole numbers must be plain digits")
	}
	return nil
}

// Respell returns data with each enum's value spelt as the schema has it, and
// true if the data fits only then.
func Respell(s *Schema, data []byte) ([]byte, bool) {
	var value any
	if json.Unmarshal(data, &value) != nil || fits(s, value) {
		return nil, false
	}
	value = respelt(s, value)
	data, err := json.Marshal(value, json.Deterministic(true))
	return data, err == nil && fits(s, value)
}

func respelt(s *Schema, value any) any {
	for _, choice := range s.AnyOf {
		if v := respelt(choice, value); fits(choice, v) {
			return v
		}
	}
	switch v := value.(type) {
	case string:
		like := slices.DeleteFunc(slices.Clone(s.Enum), func(e any) bool { return !strings.EqualFold(fmt.Sprint(e), v) })
		if len(like) == 1 {
			return like[0]
		}
	case map[string]any:
		v = maps.Clone(v)
		for name, member := range v {
			if schema := s.Properties[name]; schema != nil {
				v[name] = respelt(schema, member)
			}
		}
		return v
	case []any:
		v = slices.Clone(v)
		for i := 0; s.Items != nil && i < len(v); i++ {
			v[i] = respelt(s.Items, v[i])
		}
		return v
	}
	return value
}

func fits(s *Schema, value any) bool {
	resolved, err := s.Resolve(nil)
	return err == nil && resolved.Validate(value) == nil
}

// locate names the first place at which a value does not fit.
func locate(s *Schema, value any, path string) error {
	switch v := value.(type) {
	case map[string]any:
		for _, m := range Members(s) {
			member, present := v[m.name]
			if !present && !m.optional {
				return fmt.Errorf("%s.%s is missing", path, m.name)
			}
			if present && !fits(m.schema, member) {
				return locate(m.schema, member, path+"."+m.name)
			}
		}
	case []any:
		if s.Items != nil && len(v) <= *s.MaxItems {
			if i := slices.IndexFunc(v, func(item any) bool { return !fits(s.Items, item) }); i >= 0 {
				return locate(s.Items, v[i], fmt.Sprintf("%s[%d]", path, i))
			}
		}
	}
	return fmt.Errorf("%s must be exactly %s", path, Sketch(s))
}
