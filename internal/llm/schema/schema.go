// Package schema builds the closed JSON schemas that models and tools are held
// to, and checks JSON against them. It uses only what every provider's
// structured output can express, or can be told in a description.
package schema

import (
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// A Schema is a JSON schema. Those made here are never changed afterwards.
type Schema = jsonschema.Schema

// A Member is a property of an object.
type Member struct {
	name     string
	schema   *Schema
	optional bool
}

// Has returns a member that must be there.
func Has(name string, s *Schema) Member { return Member{name: name, schema: s} }

// May returns a member that may be left out. Its zero value must mean the same,
// because strict structured output has no optional members.
func May(name string, s *Schema) Member { return Member{name: name, schema: s, optional: true} }

// Members returns an object's members, in order.
func Members(object *Schema) []Member {
	members := make([]Member, len(object.PropertyOrder))
	for i, name := range object.PropertyOrder {
		members[i] = Member{name, object.Properties[name], !slices.Contains(object.Required, name)}
	}
	return members
}

// Object allows the members and no others. Their order is kept: a model writes
// them in that order, so reasons belong before conclusions.
func Object(members ...Member) *Schema {
	s := &Schema{Type: "object", Properties: map[string]*Schema{}, AdditionalProperties: &Schema{Not: &Schema{}}}
	for _, m := range members {
		// The library wants a tree, so a schema that is used twice is copied.
		s.Properties[m.name], s.PropertyOrder = m.schema.CloneSchemas(), append(s.PropertyOrder, m.name)
		if !m.optional {
			s.Required = append(s.Required, m.name)
		}
	}
	return s
}

// List allows up to most items.
func List(item *Schema, most int) *Schema {
	return &Schema{Type: "array", Items: item, MaxItems: &most}
}

// Text allows a string of least to most characters.
func Text(least, most int) *Schema {
	s := &Schema{Type: "string", MaxLength: &most}
	if least > 0 {
		s.MinLength = &least
	}
	return s
}

// Number allows a whole number from least to most.
func Number(least, most int) *Schema {
	return &Schema{Type: "integer", Minimum: new(float64(least)), Maximum: new(float64(most))}
}

// Bool allows true and false.
func Bool() *Schema { return &Schema{Type: "boolean"} }

// Enum allows the given strings.
func Enum[T ~string](values ...T) *Schema {
	s := &Schema{Type: "string"}
	for _, v := range values {
		s.Enum = append(s.Enum, string(v))
	}
	return s
}

// Either allows what any of the choices allows.
func Either(choices ...*Schema) *Schema { return &Schema{AnyOf: choices} }
