package api

import (
	"context"
	"net/http"
	"time"
)

// queue lets a few requests work and a bounded number wait, first come first served.
type queue struct {
	working  chan struct{} // holds one element for each request at work
	waiting  chan struct{}
	patience time.Duration
}

var (
	errBusy = refuse(http.StatusTooManyRequests, "busy", "the server has more work than it can queue; try again shortly")
	// errAbandoned reaches only a client that closed its sending side alone.
	errAbandoned = badRequest("the client closed the connection before its answer was ready")
)

func newQueue(working, waiting int, patience time.Duration) *queue {
	return &queue{make(chan struct{}, working), make(chan struct{}, waiting), patience}
}

// enter returns once the request may work. Unless it fails, leave must follow.
func (q *queue) enter(ctx context.Context) error {
	if offer(q.working) {
		return nil
	}
	if !offer(q.waiting) {
		return errBusy
	}
	defer func() { <-q.waiting }()
	select {
	case q.working <- struct{}{}:
		return nil
	case <-time.After(q.patience):
		return errBusy
	case <-ctx.Done():
		return errAbandoned
	}
}

func (q *queue) leave() { <-q.working }

func offer(places chan<- struct{}) bool {
	select {
	case places <- struct{}{}:
		return true
	default:
		return false
	}
}
