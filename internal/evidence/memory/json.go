package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"exhibit/bundle"
	"exhibit/internal/evidence"
)

// jsonReader reads Volatility 3's objects, which nest under __children, and Volatility 2's columns and rows.
type jsonReader struct{}

func (jsonReader) Format() string { return "Volatility output (JSON)" }

func (jsonReader) Recognises(f *evidence.File) bool {
	return evidence.Peek(f, func(object []byte) bool { return findPlugin(columnsOf(object)) != nil })
}

// columnsOf returns the names of an object's columns, including those whose value is null.
func columnsOf(object []byte) (columns []string) {
	var members map[string]jsontext.Value
	if json.Unmarshal(object, &members, jsontext.AllowInvalidUTF8(true)) != nil {
		return nil
	}
	if members["rows"] != nil {
		_ = json.Unmarshal(members["columns"], &columns) // what is not a list of names fits no plugin
	} else if members["__children"] != nil {
		for name := range members {
			columns = append(columns, name)
		}
		slices.Sort(columns)
	}
	return columns
}

func (jsonReader) Read(ctx context.Context, f *evidence.File, out *evidence.Sink) error {
	var t *table
	err := evidence.EachObject(ctx, f, out, func(position string, object []byte) error {
		if columns := columnsOf(object); t == nil || !slices.Equal(columns, t.columns) {
			next := newTable(columns, out)
			if next == nil {
				out.Lose(position, errRow)
				return nil
			}
			if err := t.close(); err != nil {
				return err
			}
			t = next
		}
		return t.addObject(position, object, 0)
	})
	return errors.Join(err, t.close())
}

const deepestTree = 128

func (t *table) addObject(position string, object []byte, depth int) error {
	row, children, err := evidence.FlattenExcept(object, "__children", "rows")
	if depth > deepestTree {
		err = fmt.Errorf("the tree is deeper than the limit of %d", deepestTree)
	}
	if err != nil {
		t.out.Lose(position, err)
		return nil
	}
	if evidence.First(row, "columns") == "" {
		err = t.add(position, row)
	}
	for i := 0; i < len(children) && err == nil; i++ {
		if child := children[i]; child.List == "rows" {
			err = t.addCells(fmt.Sprintf("%s, row %d", position, i+1), child.JSON)
		} else {
			t.nested = true
			err = t.addObject(fmt.Sprintf("%s.%d", position, i+1), child.JSON, depth+1)
		}
	}
	return err
}

func (t *table) addCells(position string, list []byte) error {
	var cells []jsontext.Value
	if json.Unmarshal(list, &cells, jsontext.AllowInvalidUTF8(true)) != nil || len(cells) != len(t.columns) {
		t.out.Lose(position, errRow)
		return nil
	}
	var row []bundle.Field
	for i, cell := range cells {
		values, _ := evidence.Flatten(fmt.Appendf(nil, `{"":%s}`, cell))
		for _, v := range values {
			row = append(row, field(t.columns[i], string(v.Value)))
		}
	}
	return t.add(position, row)
}
