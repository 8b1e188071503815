package schema

import "testing"

var sample = Object(
	Has("label", Enum("a", "b")),
	Has("items", List(Object(Has("n", Number(0, 9)), May("text", Text(1, 3))), 2)),
)

func TestDecodeNamesTheFirstFaultTheSameWayEachTime(t *testing.T) {
	for data, want := range map[string]string{
		`{"label":"a","items":[{"n":1,"text":"äöü"}]}`:    "",
		`{"label":"SECRET","items":[{"n":10}]}`:           `$.label must be exactly "a"|"b"`,
		`{"label":"a","items":[{"n":1},{"n":10}]}`:        "$.items[1].n must be exactly integer(0-9)",
		`{"label":"a","items":[{"n":1,"text":"SECRET"}]}`: "$.items[0].text must be exactly string(1-3 chars)",
		`{"label":"a","items":[{"n":1,"SECRET":1}]}`:      `$.items[0] must be exactly {"n":integer(0-9),"text":string(1-3 chars)}`,
		`{"label":"a","items":null}`:                      `$.items must be exactly [{"n":integer(0-9),"text":string(1-3 chars)}, at most 2]`,
		`{}`:                                              "$.label is missing",
		`{"label":"a","items":[{"n":1.0}]}`:               "whole numbers must be plain digits",
		`{"label":"a","label":"b","items":[]}`:            "it is not one complete JSON value with distinct keys",
	} {
		for range 20 {
			var v struct {
				Items []struct {
					N int `json:"n"`
				} `json:"items"`
			}
			got := ""
			if err := Decode(sample, []byte(data), &v); err != nil {
				got = err.Error()
			}
			if got != want {
				t.Fatalf("%s: %s", data, got)
			}
		}
	}
}

func TestPortableLeavesTheOriginalAlone(t *testing.T) {
	before := Sketch(sample)
	item := Portable(sample).Properties["items"].Items
	if n := item.Properties["n"]; len(item.Required) != 2 || n.Maximum != nil || n.Description != "0-9" {
		t.Errorf("%+v", item)
	}
	if Sketch(sample) != before || len(sample.Properties["items"].Items.Required) != 1 {
		t.Error("the original has changed")
	}
}
