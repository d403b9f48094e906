package cluster

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Book keeps a row for each reservation, which expires by itself.
func (r router) Book(ctx context.Context, reservation, was, room string, keep time.Duration) (string, error) {
	key := bookingKey + escape(reservation)
	for {
		holder, revision, err := fetch[string](ctx, r.directory, key)
		if err == nil && (holder == room || holder != was && holder != "") {
			return holder, nil
		}
		if err == nil {
			_, err = r.directory.swap(ctx, encode(key, revision, room), jetstream.WithMsgTTL(keep.Round(time.Second)))
		}
		switch {
		case err == nil:
			return room, nil
		case !errors.Is(err, errConflict):
			return "", r.unavailable("booking a room", err)
		}
	}
}
