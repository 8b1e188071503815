package chain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestRelayAdmitsWhatAnInquiryAsksAndNothingElse(t *testing.T) {
	contract := Address{0xab}
	e := newEndpoint("node")
	e.chain()
	e.block("latest")
	e.block("finalized")
	e.blockAt(0)
	e.logged(Hash{0xcd}, 1, contract, Hash{})
	for slot := range uint64(SlotsPerCall + 1) {
		e.storage(contract)(word(slot))
	}
	relay, asked := NewRelay(contract), e.next()
	if len(asked) != 7 {
		t.Fatalf("%d requests", len(asked))
	}
	for _, body := range asked {
		if !relay.Admits([]byte(body)) || len(body) > MaxRequest {
			t.Errorf("refused: %.200s", body)
		}
	}
	call := func(to Address, data []byte, slots int) string {
		return requestBody("eth_call", fmt.Sprintf(`{"to":"%#x","data":"%#x%s"},"0x1"`, to[:], data, strings.Repeat("00", 32*slots)))
	}
	// That is how the first release asks.
	if earlier := strings.Replace(call(contract, readHead(1), 1), idOf(call(contract, readHead(1), 1)), "1", 1); !relay.Admits([]byte(earlier)) {
		t.Errorf("refused: %s", earlier)
	}
	chainID := requestBody("eth_chainId", "")
	for _, body := range []string{
		"", chainID + "\n", chainID + chainID, "[" + chainID + "]",
		requestBody("eth_sendRawTransaction", `"0x00"`),
		requestBody("eth_getBlockByNumber", `"latest",true`),
		requestBody("eth_chainId", `],"method":"eth_accounts","params":[`),
		strings.Replace(call(contract, readHead(1), 1), `"},"0x1"`, `","input":"0x01020304"},"0x1"`, 1),
		call(Address{1}, readHead(1), 1),
		call(contract, readHead(2), 1),
		call(contract, readHead(0), 0),
		call(contract, readHead(SlotsPerCall+1), SlotsPerCall+1),
		call(contract, append([]byte{1, 2, 3, 4}, arrayHead(1)...), 1),
	} {
		if relay.Admits([]byte(body)) {
			t.Errorf("admitted: %.200s", body)
		}
	}
}

func TestRelayedKeepsTheCauseAndDropsTheWords(t *testing.T) {
	for provided, want := range map[string]string{
		`{"id":7,"result":"0x1","key":"s3cret"}`: "",
		`{"id":8,"result":"0x1"}`:                "another request",
		`{"id":"s3cret","result":"0x1"}`:         "another request",
		`{"result":"0x1"}`:                       "another request",
		`{"id":7,"error":{"code":35,"message":"s3cret: not available on free plan"}}`: "wants a key",
		`{"id":7,"result":null}`: "empty answer",
		`{"error":{"code":-32000,"message":"Rate limit for s3cret","data":"s3cret"}}`: "limiting requests",
		`{"error":{"code":-32000,"message":"s3cret: missing trie node"}}`:             "no longer has the state",
		`{"error":{"code":7,"message":"bad key s3cret"}}`:                             "the error 7",
		`<h1>s3cret`: "the error -32603",
	} {
		marked := Relayed([]byte(requestStart+`7,"method":"eth_chainId","params":[]}`), []byte(provided))
		var reply rpcReply
		err := json.Unmarshal(marked, &reply)
		_, trouble := reply.result("7", 200, err)
		if !reply.Relay || strings.Contains(string(marked), "s3cret") || !strings.Contains(trouble, want) || (want == "") != (trouble == "") {
			t.Errorf("%s became %s: %q", provided, marked, trouble)
		}
	}
}
