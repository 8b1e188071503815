package bundle

import "testing"

func TestUnmarshalTakesOneSpelling(t *testing.T) {
	type value struct {
		Number   int    `json:"n"`
		List     []Text `json:"l"`
		Optional *int   `json:"o,omitzero"`
	}
	for text, ok := range map[string]bool{
		`{"l":[],"n":1}`:                    true,
		`{"l":["é\n"],"n":-1,"o":0}`:        true,
		`{"l":[{"base64":"/w=="}],"n":1}`:   true,
		`{"l":[{"base64":"/x=="}],"n":1}`:   false,
		`{"l":[{"base64":"YQ=="}],"n":1}`:   false,
		`{"l":["\u00e9"],"n":1}`:            false,
		`{"l":["\ud800"],"n":1}`:            false,
		"{\"l\":[\"\xff\"],\"n\":1}":        false,
		`{"n":1,"l":[]}`:                    false,
		`{"l":[], "n":1}`:                   false,
		"{\"l\":[],\"n\":1}\n":              false,
		`{"l":[]}`:                          false,
		`{"l":null,"n":1}`:                  false,
		`{"l":[null],"n":1}`:                false,
		`{"l":[],"n":1,"o":null}`:           false,
		`{"l":[],"n":1,"n":1}`:              false,
		`{"N":1,"l":[]}`:                    false,
		`{"l":[],"n":1,"x":1}`:              false,
		`{"l":[],"n":1.0}`:                  false,
		`{"l":[],"n":-0}`:                   false,
		`{"l":[],"n":9007199254740993}`:     false,
		`{"l":[],"n":99999999999999999999}`: false,
	} {
		if err := Unmarshal([]byte(text), new(value)); (err == nil) != ok {
			t.Errorf("%s: got the error %v", text, err)
		}
	}
}
