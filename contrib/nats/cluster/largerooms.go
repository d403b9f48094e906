package cluster

import (
	"context"

	"github.com/nats-io/nats.go/jetstream"
)

// A checkpoint that is too large for a row is stored in parts, and its room's row holds the link to them. Only
// that row is fenced: parts count for nothing until a row links to them.
const (
	partKey    = "part." // and then the room
	linkHeader = "Racekit-Link"
)

func partsFolder(room string) string { return partKey + escape(room) + "." }

// body is what a room's row holds: a checkpoint, or the link to one.
type body struct {
	data   []byte
	isLink bool
}

func bodyOf(r row) body { return body{r.data, r.header.Get(linkHeader) != ""} }

// bodyFor stores a checkpoint's parts, if it needs any.
func (c checkpoints) bodyFor(ctx context.Context, h *holding, checkpoint []byte) (body, error) {
	if len(checkpoint) <= c.saves.largestRow() {
		return body{data: checkpoint}, nil
	}
	h.hasParts.Store(true)
	to, err := c.saves.putParts(ctx, partsFolder(h.id), checkpoint)
	return body{data: encode("", 0, to).data, isLink: true}, err
}

// checkpointIn returns the checkpoint of a room's row. If its parts are damaged, it returns
// the link, which the host reports and passes over as it does any damaged checkpoint.
func (c checkpoints) checkpointIn(ctx context.Context, room string, r row) ([]byte, error) {
	if !bodyOf(r).isLink {
		return r.data, nil
	}
	to, _ := decode[link](r) // a damaged one leads nowhere
	checkpoint, whole, err := c.saves.getParts(ctx, partsFolder(room), to)
	if !whole || len(checkpoint) == 0 {
		return r.data, err
	}
	return checkpoint, nil
}

// discardOldParts follows each save. A row's parts are written after the save before it, so
// once the stream has dropped that save's row, all earlier parts are of rows that have gone.
func (c checkpoints) discardOldParts(ctx context.Context, h *holding) {
	h.recentSaves = append(h.recentSaves, h.saved)
	if len(h.recentSaves) > keptCheckpoints {
		c.discardPartsBefore(ctx, h, h.recentSaves[0])
		h.recentSaves = h.recentSaves[1:]
	}
}

// discardPartsBefore frees a room's parts up to a revision. Any that it fails to free expire with the stream's other rows.
func (c checkpoints) discardPartsBefore(ctx context.Context, h *holding, revision uint64) {
	if h.hasParts.Load() {
		c.alarms.raise("deleting the parts of old checkpoints", c.saves.purge(ctx, partsFolder(h.id), jetstream.WithPurgeSequence(revision)))
	}
}
