package contracts_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/ethclient"
	"github.com/ethereum/go-ethereum/rlp"

	"exhibit/contracts"
	"exhibit/internal/attest/devnet"
	"exhibit/internal/testkit/chaintest"
	"exhibit/internal/testkit/testenv"
	"exhibit/verifier/chain"
)

// paid counts the submitter's transactions that were mined.
func paid(t *testing.T, n *chaintest.Node) uint64 {
	return must(must(ethclient.Dial(n.Endpoint.URL())).NonceAt(t.Context(), crypto.PubkeyToAddress(n.Submitter.PublicKey), nil))
}

func mine(t *testing.T, anvil *chaintest.Node) {
	if err := must(ethclient.Dial(anvil.Endpoint.URL())).Client().Call(nil, "evm_mine"); err != nil {
		t.Error(err)
	}
}

// stalled returns anvil with one decision sent and not mined, as a crash would leave it.
func stalled(t *testing.T, s *chain.Subject) *chaintest.Node {
	n := chaintest.Anvil(t).Deploy(t)
	_ = must(ethclient.Dial(n.Endpoint.URL())).Client().Call(nil, "evm_setAutomine", false)
	d := n.As(t, n.Submitter)
	d.Wait = time.Millisecond
	_, err := d.Submit(t.Context(), s)
	if _, isPending := errors.AsType[*contracts.Pending](err); !isPending {
		t.Fatal(err)
	}
	return n
}

func TestAConnectionLostAtAnyCallPaysOnce(t *testing.T) {
	testenv.Slow(t)
	n, _ := chaintest.Devnet(t, devnet.Options{})
	for dies := int64(1); ; dies++ {
		var calls, limit atomic.Int64
		limit.Store(1 << 30)
		d := n.Behind(t, func(c chaintest.Call) (int, string) {
			switch at := calls.Add(1); {
			case at == limit.Load():
				c.Forward()
				fallthrough
			case at > limit.Load():
				return 0, ""
			}
			return http.StatusOK, c.Forward()
		}).As(t, n.Submitter)
		limit.Store(calls.Load() + dies)
		d.Wait = 100 * time.Millisecond
		s := subject(fmt.Sprint(dies), low)
		_, first := d.Submit(t.Context(), s)
		if _, err := n.As(t, n.Submitter).Submit(t.Context(), s); err != nil || paid(t, n) != uint64(dies) {
			t.Fatalf("call %d: %v, then %v; %d transactions", dies, first, err, paid(t, n))
		}
		if first == nil {
			if dies < 10 {
				t.Errorf("only %d calls were lost", dies)
			}
			return
		}
	}
}

func TestAWaitingTransactionIsWaitedFor(t *testing.T) {
	s := subject("case", low)
	n := stalled(t, s)
	d := n.As(t, n.Submitter)
	d.Tell = func(string, ...any) { mine(t, n) }
	if sent, err := d.Submit(t.Context(), s); sent != nil || err != nil || paid(t, n) != 1 {
		t.Errorf("%v, %v; %d transactions", sent, err, paid(t, n))
	}
}

// Behind one URL, the node that answers may not be the one that took the transaction.
func TestAWaitingTransactionThatCannotBeSeenIsNotPaidTwice(t *testing.T) {
	s := subject("case", low)
	n := stalled(t, s)
	d := n.Behind(t, func(c chaintest.Call) (int, string) {
		switch {
		case c.Method == "eth_sendRawTransaction":
			defer mine(t, n)
		case strings.Contains(c.Body, `"pending"`) && paid(t, n) == 0:
			return http.StatusOK, chaintest.Result(`"0x0"`)
		}
		return http.StatusOK, c.Forward()
	}).As(t, n.Submitter)
	_, err := d.Submit(t.Context(), s)
	if mine(t, n); err != nil || paid(t, n) != 1 {
		t.Errorf("%v; %d transactions", err, paid(t, n))
	}
}

func TestAStuckTransactionCanBeOutbid(t *testing.T) {
	s := subject("case", low)
	n := stalled(t, s)
	d := n.Behind(t, func(c chaintest.Call) (int, string) {
		if c.Method == "eth_sendRawTransaction" {
			defer mine(t, n)
		}
		return http.StatusOK, c.Forward()
	}).As(t, n.Submitter)
	d.Wait = time.Millisecond
	if _, err := d.Submit(t.Context(), s); !errors.Is(err, contracts.ErrNotMined) {
		t.Fatal(err)
	}
	d.Outbid, d.Wait = true, time.Minute
	if sent, err := d.Submit(t.Context(), s); sent == nil || err != nil || paid(t, n) != 1 {
		t.Errorf("%v, %v; %d transactions", sent, err, paid(t, n))
	}
}

func TestCommandsAtOnceShareAnAccount(t *testing.T) {
	n, _ := chaintest.Devnet(t, devnet.Options{})
	var commands sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "a"} {
		d := n.As(t, n.Submitter)
		commands.Go(func() {
			if _, err := d.Submit(t.Context(), subject(name, low)); err != nil {
				t.Error(err)
			}
		})
	}
	if commands.Wait(); paid(t, n) != 3 {
		t.Errorf("%d transactions", paid(t, n))
	}
}

func TestTheClientSendsNoSecondStory(t *testing.T) {
	n, _ := chaintest.Devnet(t, devnet.Options{})
	d, s := n.As(t, n.Submitter), subject("case", low)
	must(d.Submit(t.Context(), s))
	s.Fingerprint[0]++
	if _, err := d.Submit(t.Context(), s); err == nil || !strings.Contains(err.Error(), "a second version") || paid(t, n) != 1 {
		t.Errorf("%v; %d transactions", err, paid(t, n))
	}
}

func TestAProofNeedsTheBlocksOwnHeader(t *testing.T) {
	n, _ := chaintest.Devnet(t, devnet.Options{})
	client := must(ethclient.Dial(n.Endpoint.URL()))
	raw := must(rlp.EncodeToBytes(must(client.HeaderByNumber(t.Context(), nil))))
	var fields []rlp.RawValue
	if _ = rlp.DecodeBytes(raw, &fields); len(fields) != 23 {
		t.Errorf("the devnet's header has %d fields, and Sepolia's has 23", len(fields))
	}
	for _, offersRaw := range []bool{false, true} {
		// To the client, a field that it is not told of is as one from a later fork.
		d := n.Behind(t, func(c chaintest.Call) (int, string) {
			if c.Method == "debug_getRawHeader" && offersRaw {
				return http.StatusOK, chaintest.Result(fmt.Sprintf(`"%#x"`, raw))
			}
			return http.StatusOK, strings.Replace(c.Forward(), "slotNumber", "unheardOf", 1)
		}).As(t, n.Submitter)
		if _, err := d.Prove(t.Context(), func(s chain.Storage) { s.Identity() }); (err == nil) != offersRaw {
			t.Errorf("raw header offered: %v; %v", offersRaw, err)
		}
	}
}

func TestAPaymentIsReportedThoughItsReceiptIsNot(t *testing.T) {
	n, _ := chaintest.Devnet(t, devnet.Options{})
	d := n.Behind(t, chaintest.Answering("eth_getTransactionReceipt", http.StatusOK, chaintest.Result("null"))).As(t, n.Submitter)
	if sent, err := d.Submit(t.Context(), subject("case", low)); sent == nil || err != nil || paid(t, n) != 1 {
		t.Errorf("%v, %v; %d transactions", sent, err, paid(t, n))
	}
}
