package contracts_test

import (
	"context"
	"fmt"
	"math/big"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/ethclient"

	"exhibit/contracts"
	"exhibit/internal/attest/devnet"
	"exhibit/internal/base/endpoint"
	"exhibit/internal/testkit/chaintest"
	"exhibit/verifier/chain"
)

// These tests put mocks of what providers are reported to do before real nodes.

func TestTheTipIsOneThatBuildersTake(t *testing.T) {
	const least = 1_000_000
	number := func(n int64) string { return chaintest.Result(fmt.Sprintf(`"%#x"`, n)) }
	history := func(tips string) string { return chaintest.Result(`{"reward":[` + tips + `]}`) }
	none := chaintest.Error(-32601, "the method does not exist")
	chaintest.Each(t, func(t *testing.T, n *chaintest.Node) {
		client := must(ethclient.Dial(n.Endpoint.URL()))
		for name, test := range map[string]struct {
			suggested, recent string
			// over is how far eth_gasPrice is above the base fee, where it is not 1% below it.
			over, want int64
		}{
			"a price that is 1% low":     {none, none, 0, least},
			"a price with a tip":         {none, none, 3 * least, 3 * least},
			"a quiet chain":              {number(0), history(`["0x0"],["0x0"]`), 0, least},
			"the node's suggestion":      {number(5 * least), history(`["0x1"]`), 9 * least, 5 * least},
			"blocks that paid more":      {number(1), history(`["0x400000"],["0x1"],["0x200000"]`), 0, 0x200000},
			"one block that paid dearly": {number(1), history(`["0x0"],["0xffffffffffff"],["0x0"]`), 0, least},
			"a history of nothing":       {chaintest.Result("null"), history(`[],null`), 0, least},
		} {
			base := must(client.HeaderByNumber(t.Context(), nil)).BaseFee.Int64()
			replies := map[string]string{"eth_maxPriorityFeePerGas": test.suggested, "eth_feeHistory": test.recent, "eth_gasPrice": number(base * 99 / 100)}
			if test.over > 0 {
				replies["eth_gasPrice"] = number(base + test.over)
			}
			d := n.Behind(t, func(c chaintest.Call) (int, string) {
				if reply, ours := replies[c.Method]; ours {
					return http.StatusOK, reply
				}
				return http.StatusOK, c.Forward()
			}).As(t, n.Submitter)
			sent, err := d.Submit(t.Context(), subject(name, low))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if tx, _, err := client.TransactionByHash(t.Context(), common.Hash(sent.Hash)); err != nil || tx.GasTipCap().Int64() != test.want {
				t.Errorf("%s: the tip is %v, and not %d; %v", name, tx.GasTipCap(), test.want, err)
			}
		}
	})
}

func sendWithATipOfOneWei(t *testing.T, n *chaintest.Node, feeCap *big.Int) {
	t.Helper()
	tx := must(types.SignNewTx(n.Submitter, types.LatestSignerForChainID(big.NewInt(int64(chain.Devnet))),
		&types.DynamicFeeTx{To: &common.Address{1}, Gas: 1_000_000, GasTipCap: big.NewInt(1), GasFeeCap: feeCap}))
	if err := must(ethclient.Dial(n.Endpoint.URL())).SendTransaction(t.Context(), tx); err != nil {
		t.Fatal(err)
	}
}

func TestABidThatIsRefusedIsNotWaitedFor(t *testing.T) {
	n, _ := chaintest.Devnet(t, devnet.Options{})
	sendWithATipOfOneWei(t, n, big.NewInt(100e9))
	d := n.As(t, n.Submitter)
	d.Outbid = true
	if _, err := d.Submit(t.Context(), subject("case", low)); err == nil || !strings.Contains(err.Error(), "underpriced") {
		t.Error(err)
	}
}

// Otherwise TestTheTipIsOneThatBuildersTake would pass with any tip.
func TestTheDevnetSkipsATipOfOneWei(t *testing.T) {
	n, net := chaintest.Devnet(t, devnet.Options{})
	client := must(ethclient.Dial(n.Endpoint.URL()))
	before := must(client.BlockNumber(t.Context()))
	// The base fee falls with each empty block, and a fixed cap would be too high to outbid after a few more of those.
	sendWithATipOfOneWei(t, n, must(client.HeaderByNumber(t.Context(), nil)).BaseFee)
	for must(client.BlockNumber(t.Context())) < before+2 {
		time.Sleep(5 * time.Millisecond) // the miner tries twice
	}
	if net.Mine(2); paid(t, n) != 0 {
		t.Fatal("it was mined")
	}
	d := n.As(t, n.Submitter)
	d.Outbid = true
	if sent, err := d.Submit(t.Context(), subject("case", low)); sent == nil || err != nil || must(client.BlockNumber(t.Context())) > before+8 {
		t.Errorf("%v, %v, after %d blocks", sent, err, must(client.BlockNumber(t.Context()))-before)
	}
}

func outcomeThrough(n *chaintest.Node, s *chain.Subject) chain.Answer {
	q := chain.NewInquiry(chain.Witnesses{Endpoints: []string{"node"}, Contract: n.Contract})
	q.Judge(*s, nil)
	_ = endpoint.Ask(context.Background(), q, []endpoint.Endpoint{n.Endpoint})
	return q.Judge(*s, nil).Answers[0]
}

func TestACallsBytesReachANodeUnderEitherName(t *testing.T) {
	without := func(name string) chaintest.Meddler {
		field := regexp.MustCompile(`"` + name + `":"0x\w*",|,"` + name + `":"0x\w*"`)
		return func(c chaintest.Call) (int, string) {
			c.Body = field.ReplaceAllString(c.Body, "")
			return http.StatusOK, c.Forward()
		}
	}
	chaintest.Each(t, func(t *testing.T, n *chaintest.Node) {
		for name, meddle := range map[string]chaintest.Meddler{
			"input alone": without("data"), "data alone": without("input"),
			"never both": func(c chaintest.Call) (int, string) {
				if strings.Contains(c.Body, `"input"`) {
					return http.StatusOK, chaintest.Error(-32602, "duplicate field `data` at line 1 column 538")
				}
				return http.StatusOK, c.Forward()
			},
		} {
			behind, s := n.Behind(t, meddle), subject(name, low)
			if sent, err := behind.As(t, n.Submitter).Submit(t.Context(), s); sent == nil || err != nil {
				t.Fatalf("%s: %v, %v", name, sent, err)
			}
			if a := outcomeThrough(behind, s); a.Outcome != chain.Confirmed {
				t.Errorf("%s: %s: %s", name, a.Outcome, a.Detail)
			}
		}
	})
}

func TestAReplyToAnotherRequestIsNoAnswer(t *testing.T) {
	n, _ := chaintest.Devnet(t, devnet.Options{})
	s := subject("case", low)
	must(n.As(t, n.Submitter).Submit(t.Context(), s))
	// This cache goes by the method alone, and so gives one block for every other.
	var cache sync.Map
	behind := n.Behind(t, func(c chaintest.Call) (int, string) {
		reply, _ := cache.LoadOrStore(c.Method, c.Forward())
		return http.StatusOK, reply.(string)
	})
	if a := outcomeThrough(behind, s); a.Outcome != chain.Unreachable || !strings.Contains(a.Detail, "another request") {
		t.Errorf("%s: %s", a.Outcome, a.Detail)
	}
	if _, err := contracts.Dial(t.Context(), behind.Endpoint); err == nil || !strings.Contains(err.Error(), "another request") {
		t.Error(err)
	}
}

func TestTheSecondEndpointSendsIfTheFirstGivesNoAnswer(t *testing.T) {
	n, _ := chaintest.Devnet(t, devnet.Options{})
	keyed := n.Behind(t, chaintest.Answering("", http.StatusBadRequest, chaintest.Error(35, "chain is not available on free plan"))).Endpoint
	var told string
	tell := func(format string, args ...any) { told += fmt.Sprintf(format, args...) }
	if node, err := contracts.DialFirst(t.Context(), []endpoint.Endpoint{keyed, n.Endpoint}, tell); err != nil || node.Chain != chain.Devnet ||
		!strings.Contains(told, keyed.String()) || !strings.Contains(told, "free plan") {
		t.Errorf("%v; it told %q", err, told)
	}
	if _, err := contracts.DialFirst(t.Context(), []endpoint.Endpoint{keyed, keyed}, tell); err == nil {
		t.Error("neither answers, and it goes on")
	}
}
