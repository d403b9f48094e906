package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// replayPieceBytes is well within the least max_payload that NATS is likely to have, its default of 1 MiB.
const replayPieceBytes = 256 << 10

// A replayLink leads from a result to the pieces of its replay. The zero replayLink is no replay.
type replayLink struct {
	Name   string `json:"name"`
	Pieces int    `json:"pieces"`
	Sum    uint32 `json:"crc32"`
}

func (l replayLink) prefix(id boardID) string { return id.replays() + escape(l.Name) + "." }

func (b *boards) storeReplay(ctx context.Context, id boardID, replay []byte) (replayLink, error) {
	if len(replay) == 0 {
		return replayLink{}, nil
	}
	link := replayLink{Name: rand.Text(), Sum: crc32.ChecksumIEEE(replay)}
	for piece := range slices.Chunk(replay, replayPieceBytes) {
		if _, err := b.ledger.put(ctx, row{key: fmt.Sprint(link.prefix(id), link.Pieces), data: piece}); err != nil {
			b.discardReplay(ctx, id, link)
			return replayLink{}, err
		}
		link.Pieces++
	}
	return link, nil
}

// discardReplay frees pieces to which no row links. If it fails, they stay until their board is dropped.
func (b *boards) discardReplay(ctx context.Context, id boardID, link replayLink) {
	if link.Name != "" {
		b.ledger.alarms.raise("deleting a replay that is not needed", b.purge(ctx, link.prefix(id)))
	}
}

func (b *boards) Replay(ctx context.Context, key, player string) ([]byte, error) {
	id := idOf(key)
	var broken replayLink
	for {
		line, err := b.current(ctx, id, player)
		if err != nil || line.replay.Name == "" {
			return nil, err
		}
		if line.replay == broken {
			return nil, fmt.Errorf("cluster: board %q, the replay of player %q: %w: a piece is bad or missing", key, player, sim.ErrCorrupt)
		}
		replay, whole, err := b.loadReplay(ctx, id, line.replay)
		if err != nil || whole {
			return replay, err
		}
		broken = line.replay // or else a better result has just replaced it
	}
}

func (b *boards) loadReplay(ctx context.Context, id boardID, link replayLink) (replay []byte, whole bool, _ error) {
	for number := range link.Pieces {
		piece, err := b.ledger.latest(ctx, fmt.Sprint(link.prefix(id), number))
		if err != nil || piece.revision == 0 {
			return nil, false, err
		}
		replay = append(replay, piece.data...)
	}
	return replay, crc32.ChecksumIEEE(replay) == link.Sum, nil
}
