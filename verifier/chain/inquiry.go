package chain

import (
	"cmp"
	"slices"
	"sync"

	"exhibit/bundle"
)

// Witnesses are what the reader trusts to speak for a chain.
type Witnesses struct {
	// Endpoints are names for reports. The host alone knows their URLs.
	Endpoints []string
	// Contract, if set, is the one deployment that counts.
	Contract Address `json:",omitzero"`
	// Blocks are hashes that the reader knows to be on the chain.
	Blocks []Hash
}

// An Inquiry puts revisions to the witnesses. Judge each revision once, so that
// the inquiry knows of it. Then send its Requests and Take the replies until
// there are no more, and judge each again. It is safe for concurrent use.
type Inquiry struct {
	witnesses Witnesses

	mu        sync.Mutex
	endpoints []*endpoint
	open      []question
}

// A question is a revision, and where its copy says to look.
type question struct {
	Subject
	claims []*Claim
}

// NewInquiry returns an inquiry that knows nothing yet.
func NewInquiry(w Witnesses) *Inquiry {
	q := &Inquiry{witnesses: w}
	for _, name := range w.Endpoints {
		q.endpoints = append(q.endpoints, newEndpoint(name))
	}
	return q
}

// Witnesses returns those that the inquiry was made with.
func (q *Inquiry) Witnesses() Witnesses { return q.witnesses }

// Requests returns the next round of calls, which may be sent at the same time.
func (q *Inquiry) Requests() (requests []Request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for i, e := range q.endpoints {
		for _, open := range q.open {
			q.consult(e, &open)
		}
		for _, body := range e.next() {
			requests = append(requests, Request{i, body})
		}
	}
	if requests == nil {
		q.open = nil
	}
	return requests
}

// Take notes a reply. A request that gets none counts as unanswered.
func (q *Inquiry) Take(r Reply) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if r.Endpoint >= 0 && r.Endpoint < len(q.endpoints) {
		q.endpoints[r.Endpoint].take(r)
	}
}

// Judge says what the witnesses have so far established. q may be nil, for a
// reader who has none.
func (q *Inquiry) Judge(s Subject, claims []*Claim) *Judgement {
	j := &Judgement{Claims: claims, Answers: []Answer{}}
	if q == nil {
		return j.conclude()
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	asked := question{Subject: s}
	for _, c := range claims {
		if pin := q.witnesses.Contract; pin == (Address{}) || pin == c.Contract {
			lean := *c
			lean.Proof = nil // a large site's proofs would fill the memory
			asked.claims = append(asked.claims, &lean)
		}
	}
	j.Pinned, q.open = q.witnesses.Contract, append(q.open, asked)
	for _, e := range q.endpoints {
		j.Answers = append(j.Answers, q.consult(e, &asked)...)
	}
	if len(q.witnesses.Blocks) > 0 {
		j.Answers = append(j.Answers, q.consultBlocks(asked.claims)...)
	}
	return j.conclude()
}

const givenBlock = "the block hash that you gave"

// consultBlocks confirms each saved proof whose block has a hash that the reader gave.
func (q *Inquiry) consultBlocks(claims []*Claim) (answers []Answer) {
	for _, c := range claims {
		if c.Saved != nil && slices.Contains(q.witnesses.Blocks, c.Block.Hash) {
			a := Answer{Witness: givenBlock, Chain: c.Chain, Contract: c.Contract, Reading: *c.Saved, AsOf: c.Block, Finality: NotKnown}
			answers = append(answers, a.settle())
		}
	}
	if answers == nil {
		return []Answer{Answer{Witness: givenBlock}.is(NotFound, "no saved proof that counts is in that block")}
	}
	return answers
}

// consult returns an endpoint's answer for each deployment on its chain. If the reader named a deployment, it
// asks about that one alone, whatever the copy names.
func (q *Inquiry) consult(e *endpoint, asked *question) (answers []Answer) {
	a := Answer{Witness: e.name, Live: true, Relay: e.relay}
	if e.relay {
		a.Witness += relayNote
	}
	var contracts []Address
	if pin := q.witnesses.Contract; pin != (Address{}) {
		contracts = []Address{pin}
	} else if len(asked.claims) == 0 {
		return nil
	}
	var known bool
	a.Chain, known = e.chain()
	head, genesis := e.block("latest"), e.blockAt(0)
	if !known || head == nil {
		return []Answer{a.unanswered(e)}
	}
	a.AsOf, e.head = *head, head.Number
	// Any private chain can take Sepolia's id, but not its first block. A node that has pruned that block is taken at its word.
	if genesis != nil && !a.Chain.MayStartWith(genesis.Hash) {
		borrowed := a.Chain
		a.Chain = 0
		return []Answer{a.is(WrongChain, "it has the id of %s, but is another chain", borrowed)}
	}
	here := slices.DeleteFunc(slices.Clone(asked.claims), func(c *Claim) bool { return c.Chain != a.Chain })
	for _, c := range here {
		if !slices.Contains(contracts, c.Contract) {
			contracts = append(contracts, c.Contract)
		}
	}
	for _, a.Contract = range contracts {
		answers = append(answers, a.lookUp(e, &asked.Subject, here))
	}
	// The copy names only other chains, so finding nothing here says nothing of its anchors.
	if len(here) == 0 && len(asked.claims) > 0 && (answers == nil || answers[0].Outcome == NotFound && answers[0].Later == 0) {
		return []Answer{a.is(WrongChain, "it serves %s, and this copy names %s", a.Chain, asked.claims[0].Chain)}
	}
	return answers
}

func (a Answer) unanswered(e *endpoint) Answer {
	return a.is(Unreachable, "%s", cmp.Or(e.trouble, "it did not give all that was asked for"))
}

// lookUp reads a.Contract through one endpoint. It believes nothing in a contract that is not the released one,
// or that was made on another chain, and nothing from an endpoint whose storage contradicts its own blocks.
func (a Answer) lookUp(e *endpoint, s *Subject, claims []*Claim) Answer {
	claims = slices.DeleteFunc(slices.Clone(claims), func(c *Claim) bool { return c.Contract != a.Contract })
	var roots []bundle.Digest
	for _, c := range claims {
		if c.Inclusion != nil {
			roots = append(roots, c.Inclusion.Log.Root)
		}
	}
	storage := e.storage(a.Contract)
	owner, chain, identified := storage.Identity()
	reading, complete := s.read(storage, true, roots...)
	switch {
	case e.empty[a.Contract]:
		return a.is(NotFound, "there is no contract at %s on %s", a.Contract, a.Chain)
	case identified && ContractOf(owner) != a.Contract:
		return a.is(NotFound, "the contract at %s is not the released one, so nothing in it counts", a.Contract)
	case identified && chain != a.Chain:
		claimed := a.Chain
		a.Chain = 0
		return a.is(WrongChain, "it says that it serves %s, and its contract was made on %s", claimed, chain)
	case !identified || !complete:
		return a.unanswered(e)
	}
	for _, c := range claims {
		if c.Saved == nil {
			continue
		}
		block := e.blockAt(c.Block.Number)
		if block != nil && block.Hash != c.Block.Hash {
			a.ProofAstray = true
		} else if block != nil && !sameStamp(c, storage, s) {
			return a.is(Unreliable, "it has the saved proof's block, and yet denies what that block holds")
		}
	}
	if reading.First != nil {
		block := e.blockAt(reading.First.Block)
		if block != nil && int64(block.Time) != reading.First.Time.Unix() {
			return a.is(Unreliable, "the time that it gives is not that of its own block %d", reading.First.Block)
		}
		a.locate(e, block, &reading, s, claims)
	}
	a.Reading = reading
	return a.settle()
}

// sameStamp reports whether storage still has the stamp that a saved proof shows. The contract never removes or changes one.
func sameStamp(c *Claim, storage Storage, s *Subject) bool {
	now, _ := c.Reads(s, storage)
	return now.First != nil && now.First.Block == c.Saved.First.Block && now.First.Time.Equal(c.Saved.First.Time)
}

// locate adds what is known of the anchor's block and transaction.
func (a *Answer) locate(e *endpoint, block *Block, r *Reading, s *Subject, claims []*Claim) {
	if block != nil {
		a.BlockHash = block.Hash
	}
	switch final := e.block("finalized"); {
	case final == nil:
		a.Finality = NotKnown
	case final.Number >= r.First.Block:
		a.Finality = Final
	default:
		a.Finality = NotYetFinal
	}
	a.Explorer = a.Chain.Explorer(r.First.Block)
	for _, c := range claims {
		if c.Transaction != (Hash{}) && e.logged(c.Transaction, r.First.Block, a.Contract, Hash(cmp.Or(r.Root, s.Fingerprint))) {
			a.Transaction = c.Transaction
		}
	}
}
