package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
)

const (
	keptCheckpoints = 3
	epochHeader     = "Racekit-Epoch"
	previousHeader  = "Racekit-Previous"
)

// checkpoints is the [resume.Store] of a node. It saves and deletes only the rooms that the node holds.
type checkpoints struct{ *Node }

func number(r row, header string) uint64 {
	n, _ := strconv.ParseUint(r.header.Get(header), 10, 64) // 0 if there is none
	return n
}

// write adds a checkpoint after the one that the holding knows of.
func (c checkpoints) write(ctx context.Context, h *holding, data []byte, previous uint64, options ...jetstream.PublishOpt) error {
	header := nats.Header{epochHeader: {fmt.Sprint(h.epoch)}, previousHeader: {fmt.Sprint(previous)}}
	if previous == 0 { // nothing before it is wanted
		header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	}
	revision, err := c.saves.swap(ctx, row{escape(h.id), h.saved, header, data}, options...)
	if errors.Is(err, nats.ErrMaxPayload) {
		return fmt.Errorf("cluster: %w: a checkpoint of %d bytes is over NATS's max_payload of %d", sim.ErrInvalid, len(data), c.saves.js.Conn().MaxPayload())
	} else if err == nil {
		h.saved = revision
	}
	return err
}

// fenced calls write until it meets no conflict. One may be the node's own doing, from a
// write that landed though its answer was lost; or else the room has a later owner.
func (c checkpoints) fenced(ctx context.Context, h *holding, write func() error) error {
	for {
		if err := write(); !errors.Is(err, errConflict) {
			return err
		}
		latest, err := c.saves.latest(ctx, escape(h.id))
		if err != nil {
			return err
		}
		if latest.revision < h.saved || number(latest, epochHeader) > h.epoch {
			return c.lose(h)
		}
		h.saved = latest.revision
	}
}

// fence repeats a room's newest checkpoint under the holding's epoch, so that no earlier owner can add another.
func (c checkpoints) fence(ctx context.Context, h *holding) error {
	for {
		latest, err := c.saves.latest(ctx, escape(h.id))
		switch h.saved = latest.revision; {
		case err != nil:
			return err
		case number(latest, epochHeader) > h.epoch:
			return c.lose(h)
		case len(latest.data) == 0:
			return resume.ErrNoCheckpoint
		}
		if err := c.write(ctx, h, latest.data, number(latest, previousHeader)); !errors.Is(err, errConflict) {
			return err
		}
	}
}

func (c checkpoints) Save(ctx context.Context, id string, data []byte) error {
	return c.holding(id).do(func(h *holding) error {
		return c.fenced(ctx, h, func() error { return c.write(ctx, h, data, h.saved) })
	})
}

// Delete leaves an empty checkpoint in place of them all, to fence with, and ends the room's lease.
func (c checkpoints) Delete(ctx context.Context, id string) error {
	h := c.holding(id)
	if h == nil {
		return nil
	}
	return h.do(func(h *holding) error {
		if err := c.fenced(ctx, h, func() error { return c.write(ctx, h, nil, 0, jetstream.WithMsgTTL(tombstoneTime)) }); err != nil {
			return err
		}
		return c.end(ctx, h)
	})
}

func (c checkpoints) Load(ctx context.Context, id string) (all [][]byte, err error) {
	r, err := c.saves.latest(ctx, escape(id))
	for err == nil && len(r.data) > 0 {
		previous := number(r, previousHeader)
		if all = append(all, r.data); previous == 0 || len(all) == keptCheckpoints {
			break
		}
		r, err = c.saves.at(ctx, previous)
	}
	return all, err
}

func (c checkpoints) Keys(ctx context.Context) (ids []string, err error) {
	keys, err := c.saves.keys(ctx, "")
	for _, key := range keys {
		r, err := c.saves.latest(ctx, key)
		if err != nil {
			return nil, err
		}
		if id, err := unescape(key); err == nil && len(r.data) > 0 {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, err
}
