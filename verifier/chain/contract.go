package chain

import (
	_ "embed"
	"encoding/hex"
	"sync"
)

//go:embed DecisionProof.bin
var creationHex string

var creationCode = sync.OnceValue(func() []byte {
	code, _ := hex.DecodeString(creationHex) // a test holds the file to the compiler's output
	return code
})

// Factory is the CREATE2 factory of EIP-7997, which has one address on every chain.
var Factory = Address{0x4e, 0x59, 0xb4, 0x48, 0x47, 0xb3, 0x79, 0x57, 0x85, 0x88, 0x92, 0x0c, 0xa7, 0x8f, 0xbf, 0x26, 0xc0, 0xb4, 0x95, 0x6c}

// InitCode returns the released code that makes an owner's DecisionProof.
func InitCode(owner Address) []byte {
	code := creationCode()
	return append(append(code[:len(code):len(code)], make([]byte, 12)...), owner[:]...)
}

// ContractOf returns where an owner's DecisionProof is, on any chain. The address is a hash of the released
// code, so no other code can be there, and no other constructor can have filled its storage. Without
// this check, a sealer could point to a contract of their own making that holds any date.
func ContractOf(owner Address) Address {
	var salt Hash
	code := keccak(InitCode(owner))
	sum := keccak([]byte{0xff}, Factory[:], salt[:], code[:])
	return Address(sum[12:])
}
