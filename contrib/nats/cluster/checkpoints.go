package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/racekit-go/racekit/resume"
)

const (
	keptCheckpoints = 3
	checkpointAge   = 7 * 24 * time.Hour // those of a room that could not be restored stay this long, for an operator
	epochHeader     = "Racekit-Epoch"
	previousHeader  = "Racekit-Previous"
)

// checkpoints is the [resume.Store] of a node. It saves and deletes only the rooms that the node holds.
type checkpoints struct{ *Node }

// errUnread is a failure to get at a room's checkpoints, which says nothing against the room.
var errUnread = errors.New("the checkpoints could not be read")

func unread(err error) error { return fmt.Errorf("cluster: %w: %w", errUnread, err) }

func number(r row, header string) uint64 {
	n, _ := strconv.ParseUint(r.header.Get(header), 10, 64) // 0 if there is none
	return n
}

// write adds a row after the one that the holding knows of.
func (c checkpoints) write(ctx context.Context, h *holding, body body, previous uint64, options ...jetstream.PublishOpt) error {
	header := nats.Header{epochHeader: {fmt.Sprint(h.epoch)}, previousHeader: {fmt.Sprint(previous)}, bundleHeader: {c.bundleKey(slotOf(h.id))}}
	if body.isLink {
		header.Set(linkHeader, "true")
	}
	era := c.saves.era.Load()
	if previous == 0 && h.saved > 0 { // nothing before it is wanted, and NATS spends long on looking
		header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	}
	revision, err := c.saves.swap(ctx, row{key: escape(h.id), revision: h.saved, header: header, data: body.data}, options...)
	if err != nil {
		return err
	}
	h.saved = revision
	if body.isLink {
		h.hasParts.Store(true)
		h.basis.Store(nil)
	} else {
		h.basis.Store(newBasis(era, revision, body.data))
	}
	return nil
}

// fenced calls write until it meets no conflict. One may be the node's own doing, from a
// write that landed though its answer was lost; or NATS has lost rows; or the room has a later owner.
func (c checkpoints) fenced(ctx context.Context, h *holding, write func() error) error {
	for {
		if err := write(); !errors.Is(err, errConflict) {
			return err
		}
		latest, err := c.saves.latest(ctx, escape(h.id))
		switch {
		case number(latest, epochHeader) > h.epoch:
			c.lose(h, takenOver)
			return resume.ErrNotOwner
		case err == nil && latest.revision < h.saved:
			err = c.mayRewrite(ctx, h, c.saves)
		}
		if err != nil {
			return err
		}
		h.saved = latest.revision
		h.recentSaves = nil // which may be of rows that NATS has lost
	}
}

// fence repeats a room's newest checkpoint, which may be a draft, under the holding's epoch, so that no earlier
// owner can add another. It returns the revision of a row that it repeated, unless the copy has replaced that.
func (c checkpoints) fence(ctx context.Context, h *holding) (repeated uint64, _ error) {
	for {
		latest, err := c.saves.latest(ctx, escape(h.id))
		switch {
		case err != nil:
			return 0, err
		case number(latest, epochHeader) > h.epoch:
			c.lose(h, takenOver)
			return 0, resume.ErrNotOwner
		case len(latest.data) == 0:
			return 0, resume.ErrNoCheckpoint
		}
		h.saved = latest.revision
		repeated, err = c.repeat(ctx, h, latest)
		if !errors.Is(err, errConflict) {
			return repeated, err
		}
	}
}

func (c checkpoints) repeat(ctx context.Context, h *holding, latest row) (repeated uint64, _ error) {
	newer, err := c.draftAfter(ctx, latest)
	if err != nil {
		return 0, err
	} else if newer != nil {
		return 0, c.write(ctx, h, body{data: newer}, latest.revision)
	}
	previous := number(latest, previousHeader)
	if err := c.write(ctx, h, bodyOf(latest), previous); err != nil || previous == 0 {
		return 0, err
	}
	return latest.revision, nil
}

func (c checkpoints) Save(ctx context.Context, id string, data []byte) error {
	h := c.holding(id)
	if h == nil {
		return resume.ErrNotOwner
	}
	body, err := c.bodyFor(ctx, h, data) // outside the holding's lock, as it may take seconds
	if err != nil {
		return err
	}
	return h.do(func(h *holding) error {
		if err := c.fenced(ctx, h, func() error { return c.write(ctx, h, body, h.saved) }); err != nil {
			return err
		}
		c.discardOldParts(ctx, h)
		return nil
	})
}

// Delete leaves an empty checkpoint in place of them all, to fence with, and ends the room's lease.
func (c checkpoints) Delete(ctx context.Context, id string) error {
	h := c.holding(id)
	if h == nil {
		return nil
	}
	return h.do(func(h *holding) error {
		if err := c.fenced(ctx, h, func() error { return c.write(ctx, h, body{}, 0, jetstream.WithMsgTTL(c.tombstoneTime)) }); err != nil {
			return err
		}
		c.discardPartsBefore(ctx, h, h.saved)
		return c.end(ctx, h)
	})
}

func (c checkpoints) Load(ctx context.Context, id string) (all [][]byte, err error) {
	r, err := c.saves.latest(ctx, escape(id))
	for err == nil && len(r.data) > 0 {
		previous := number(r, previousHeader)
		checkpoint, failure := c.checkpointIn(ctx, id, r)
		if failure != nil {
			return nil, unread(failure)
		}
		all = append(all, checkpoint)
		if previous == 0 || len(all) == keptCheckpoints {
			break
		}
		r, err = c.saves.at(ctx, previous)
	}
	if err != nil {
		return nil, unread(err)
	}
	return all, nil
}

func (c checkpoints) Keys(ctx context.Context) (ids []string, err error) {
	keys, err := c.saves.keys(ctx, "")
	for _, key := range keys {
		if strings.HasPrefix(key, bundleKey) || strings.HasPrefix(key, partKey) {
			continue
		}
		r, err := c.saves.latest(ctx, key)
		if err != nil {
			return nil, err
		}
		id, err := unescape(key)
		if err != nil {
			c.saves.alarms.raise("passing over a damaged row", fmt.Errorf("the key %q: %w", key, err))
		} else if len(r.data) > 0 {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, err
}
