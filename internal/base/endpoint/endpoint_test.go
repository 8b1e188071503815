package endpoint

import (
	"errors"
	"strings"
	"testing"
)

func TestBlameDropsAKeyAsTheServerReadIt(t *testing.T) {
	for address, key := range map[string]string{
		"http://127.0.0.1/v3/s3cret99":           "s3cret99",
		"http://127.0.0.1/?key=s3c%2Bret99%3D":   "s3c+ret99=",
		"http://127.0.0.1/s3c+ret%2199":          "s3c+ret!99",
		"http://127.0.0.1/?key=s3c+ret99":        "s3c ret99",
		"http://user:s3c!ret%4099@127.0.0.1/rpc": "s3c!ret@99",
	} {
		e, err := Parse(address)
		if err != nil {
			t.Fatal(err)
		}
		if got := e.Blame(errors.New("unknown key " + key)).Error(); !strings.HasSuffix(got, ": unknown key …") {
			t.Errorf("%s: got %q", address, got)
		}
	}
}

// Nothing is called here. Two endpoints are a comparison only if they have different operators.
func TestSepoliaStandsForTwoKeylessEndpoints(t *testing.T) {
	urls := Expand("http://127.0.0.1:1", "Sepolia")
	if len(urls) != 3 || urls[0] != "http://127.0.0.1:1" {
		t.Fatal(urls)
	}
	operators := map[string]bool{}
	for _, text := range urls[1:] {
		e, err := Parse(text)
		if err != nil || text != "https://"+e.String() {
			t.Fatalf("a page cannot ask %s, or it has a key: %v", text, err)
		}
		labels := strings.Split(e.String(), ".")
		operators[labels[len(labels)-2]] = true
	}
	if len(operators) != 2 {
		t.Error(urls)
	}
}
