package chain

import "strconv"

// A Chain is an EIP-155 chain id.
type Chain uint64

// The chains that this release knows by name.
const (
	Mainnet Chain = 1
	Sepolia Chain = 11155111
	// Devnet is the id of every chain that cmd/devnet makes.
	Devnet Chain = 3944248
)

type network struct {
	name, caveat, explorer string
	// genesis tells the network from a private one that borrows its id.
	genesis   string
	endpoints []string
}

var networks = map[Chain]network{
	Mainnet: {
		name: "Ethereum mainnet", explorer: "https://etherscan.io",
		genesis: "0xd4e56740f876aef8c010b86a40d5f56745a118d0906a34e69aec8c0db1cb8fa3",
	},
	Sepolia: {
		name: "Sepolia", explorer: "https://sepolia.etherscan.io",
		caveat:    "Sepolia is a test network with a planned end of life. The case is whole without it.",
		genesis:   "0x25a5cc106eea7138acab33231d7160d69cb777ee0c2c553fcddf5138993e6dd9",
		endpoints: []string{"https://ethereum-sepolia-rpc.publicnode.com", "https://sepolia.gateway.tenderly.co"},
	},
	Devnet: {
		name:      "a local development chain",
		caveat:    "Whoever runs a development chain sets its clock, so it proves nothing to anyone else.",
		endpoints: []string{"http://127.0.0.1:8545"},
	},
}

func (c Chain) String() string {
	if n, known := networks[c]; known {
		return n.name
	}
	return "chain " + strconv.FormatUint(uint64(c), 10)
}

// Caveat is what a reader should know before relying on the chain, or "".
func (c Chain) Caveat() string { return networks[c].caveat }

// Endpoints are the release's own for the chain. None ever comes from a bundle.
func (c Chain) Endpoints() []string { return networks[c].endpoints }

// Explorer returns the page of a block, or "" if the release knows no explorer.
func (c Chain) Explorer(block uint64) string {
	if networks[c].explorer == "" {
		return ""
	}
	return networks[c].explorer + "/block/" + strconv.FormatUint(block, 10)
}

// MayStartWith is false if a chain with that first block only borrows the id.
func (c Chain) MayStartWith(genesis Hash) bool {
	return networks[c].genesis == "" || networks[c].genesis == genesis.String()
}
