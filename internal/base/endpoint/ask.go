package endpoint

import (
	"context"
	"strings"
	"sync"

	"exhibit/verifier/chain"
)

// Expand puts the release's own endpoints in the place of the word "sepolia".
func Expand(values ...string) (urls []string) {
	for _, value := range values {
		if strings.EqualFold(value, "sepolia") {
			urls = append(urls, chain.Sepolia.Endpoints()...)
		} else {
			urls = append(urls, value)
		}
	}
	return urls
}

// atOnce is what a free public endpoint puts up with.
const atOnce = 4

// Ask sends an inquiry's requests until it has no more. The error is ctx's.
func Ask(ctx context.Context, q *chain.Inquiry, endpoints []Endpoint) error {
	for requests := q.Requests(); len(requests) > 0 && ctx.Err() == nil; requests = q.Requests() {
		for _, reply := range Send(ctx, requests, endpoints) {
			q.Take(reply)
		}
	}
	return ctx.Err()
}

// Send makes one round of requests. It gives up on an endpoint once a request
// to it goes unanswered, so that a dead one costs one time-out and not hundreds.
func Send(ctx context.Context, requests []chain.Request, endpoints []Endpoint) []chain.Reply {
	replies := make([]chain.Reply, len(requests))
	var senders sync.WaitGroup
	for index, e := range endpoints {
		alive, giveUp := context.WithCancel(ctx)
		defer giveUp()
		turns := make(chan struct{}, atOnce)
		for i, r := range requests {
			if r.Endpoint != index {
				continue
			}
			senders.Go(func() {
				turns <- struct{}{}
				defer func() { <-turns }()
				status, body, err := e.Post(alive, "application/json", []byte(r.Body), chain.MaxReply)
				if replies[i] = (chain.Reply{Request: r, Status: status, Result: string(body)}); err != nil {
					giveUp()
				}
			})
		}
	}
	senders.Wait()
	return replies
}
