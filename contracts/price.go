package contracts

import (
	"context"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/params"
)

// leastTip is what go-ethereum, by default, builds a block with. Its pool takes less, and that then waits for ever.
const leastTip = params.GWei / 1000

// price returns what a unit of gas should cost: the base fee, and a tip that builders take.
//
// Each source of a tip is too low somewhere. Providers suggest next to nothing, and the
// history of a quiet chain is zeros. So the highest counts, and none is needed.
func (v view) price(ctx context.Context) (*big.Int, error) {
	var quoted hexutil.Big
	base := v.BaseFee.ToInt()
	if base == nil {
		err := v.call(ctx, &quoted, "eth_gasPrice")
		return quoted.ToInt(), err
	}
	tips := []*big.Int{big.NewInt(leastTip), v.recentTip(ctx)}
	if v.call(ctx, &quoted, "eth_maxPriorityFeePerGas") == nil {
		tips = append(tips, quoted.ToInt())
	} else if v.call(ctx, &quoted, "eth_gasPrice") == nil {
		// This may be for another block's base fee, which differs by far more than a tip.
		tips = append(tips, new(big.Int).Sub(quoted.ToInt(), base))
	}
	return new(big.Int).Add(base, slices.MaxFunc(tips, (*big.Int).Cmp)), nil
}

// recentTip is the median of the last blocks' median tips, which one spendthrift cannot move. It is 0 if the node does not say.
func (v view) recentTip(ctx context.Context) *big.Int {
	const blocks = 20
	var history struct {
		Reward [][]hexutil.Big `json:"reward"`
	}
	if v.call(ctx, &history, "eth_feeHistory", hexutil.Uint64(blocks), v.Number, []int{50}) != nil {
		return new(big.Int)
	}
	var tips []*big.Int
	for _, tip := range slices.Concat(history.Reward...) {
		tips = append(tips, tip.ToInt())
	}
	if len(tips) == 0 {
		return new(big.Int)
	}
	slices.SortFunc(tips, (*big.Int).Cmp)
	return tips[(len(tips)-1)/2]
}
