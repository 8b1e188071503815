package devnet

import (
	"fmt"
	"net/netip"
	"sync"
	"testing"

	"exhibit/bundle"
)

func TestAKeptChainKeepsItsKeysAndAnchors(t *testing.T) {
	o := Options{Dir: t.TempDir()}
	for _, isFirst := range []bool{true, false} {
		n, err := Start(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		sender, _ := Connect(t.Context(), n.Endpoint, n.Submitter)
		d, err := sender.At(t.Context(), n.Contract)
		if err != nil {
			t.Fatal(err)
		}
		if sent, err := d.AnchorRoot(t.Context(), bundle.Tree{Count: 1, Root: bundle.Sum(nil)}); err != nil || (sent != nil) != isFirst {
			t.Errorf("first start: %v; sent %v, %v", isFirst, sent, err)
		}
		if sent, err := d.AnchorRoot(t.Context(), bundle.Tree{Count: 1, Root: bundle.Sum(fmt.Append(nil, isFirst))}); err != nil || sent == nil {
			t.Errorf("first start: %v; it takes nothing new: %v", isFirst, err)
		}
		if err := n.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestBlocksAreAddedWhileTransactionsAreMined(t *testing.T) {
	n, err := Start(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = n.Close() }()
	sender, _ := Connect(t.Context(), n.Endpoint, n.Submitter)
	d, err := sender.At(t.Context(), n.Contract)
	if err != nil {
		t.Fatal(err)
	}
	var miners sync.WaitGroup
	defer miners.Wait()
	for i := range 5 {
		miners.Go(func() { n.Mine(20) })
		if sent, err := d.AnchorRoot(t.Context(), bundle.Tree{Count: 1, Root: bundle.Sum(fmt.Append(nil, i))}); err != nil || sent == nil {
			t.Errorf("root %d: sent %v, %v", i, sent, err)
		}
	}
}

func TestItListensOnLoopbackAlone(t *testing.T) {
	if _, err := Start(t.Context(), Options{Addr: netip.MustParseAddrPort("0.0.0.0:0")}); err == nil {
		t.Error("it starts")
	}
}
