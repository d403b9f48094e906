package cluster

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// A row costs NATS far more than its bytes do, so a node writes its rooms' routine checkpoints in a few
// bundles. Each checkpoint there is a draft: it counts only while the row that it follows is its room's
// latest. So bundles need no fence, and nothing that is published rests on one.
const (
	bundleKey      = "bundle." // and then the node and the slot
	bundleHeader   = "Racekit-Bundle"
	bundleVersion  = 1
	bundleSlots    = 8
	bundleInterval = 1500 * time.Millisecond // so that a room loses under 2 s, its writing included
	rowInterval    = 10 * bundleInterval     // which is what a room can lose if its bundle is damaged
	busyTime       = 250 * time.Millisecond  // for a room that is busy
	largestDraft   = 64 << 10                // past which a row of its own costs a room little more
	largestBundle  = 4 << 20                 // before it is compressed
)

// draft is a checkpoint that is newer than the row at a revision.
type draft struct {
	follows uint64
	data    []byte // as from [delta]
}

// basis is a room's latest row, as far as its node knows.
type basis struct {
	era      *era
	revision uint64
	data     []byte
}

// newBasis returns nil for a row that is too large to be followed by drafts.
func newBasis(e *era, revision uint64, data []byte) *basis {
	if len(data) > largestDraft {
		return nil
	}
	return &basis{e, revision, slices.Clone(data)}
}

// delta compresses a checkpoint with an earlier one for a dictionary, which leaves little but what has moved.
func delta(earlier, checkpoint []byte) []byte {
	if len(earlier) < s2.MinDictSize {
		return s2.Encode(nil, checkpoint)
	}
	return s2.MakeDict(earlier, nil).Encode(nil, checkpoint)
}

func applyDelta(earlier, delta []byte) (checkpoint []byte, err error) {
	switch size, _ := s2.DecodedLen(delta); {
	case size == 0 || size > largestDraft:
		err = fmt.Errorf("a draft claims %d bytes", size)
	case len(earlier) < s2.MinDictSize:
		checkpoint, err = s2.Decode(nil, delta)
	default:
		checkpoint, err = s2.MakeDict(earlier, nil).Decode(nil, delta)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", sim.ErrCorrupt, err)
	}
	return checkpoint, nil
}

func slotOf(id string) int {
	hash := fnv.New32a()
	hash.Write([]byte(id))
	return int(hash.Sum32() >> 16 % bundleSlots) // the low bits decide which host adopts it
}

func (n *Node) bundleKey(slot int) string { return fmt.Sprint(bundleKey, n.id, ".", slot) }

// packBundle returns the version, and then an S2 block of each draft's revision, length and data.
func packBundle(drafts []draft) []byte {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	w.plain = w.plain[:0]
	for _, d := range drafts {
		w.plain = binary.BigEndian.AppendUint64(w.plain, d.follows)
		w.plain = binary.BigEndian.AppendUint32(w.plain, uint32(len(d.data)))
		w.plain = append(w.plain, d.data...)
	}
	w.packed = s2.Encode(w.packed[:cap(w.packed)], w.plain)
	return append([]byte{bundleVersion}, w.packed...)
}

type workspace struct{ plain, packed []byte }

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

const draftHead = 8 + 4

func draftSize(data []byte) int { return draftHead + len(data) }

func unpackBundle(packed []byte) (drafts []draft, _ error) {
	if len(packed) == 0 || packed[0] != bundleVersion {
		return nil, fmt.Errorf("%w: it is not a bundle of version %d", sim.ErrCorrupt, bundleVersion)
	}
	if size, err := s2.DecodedLen(packed[1:]); err == nil && size > largestBundle {
		return nil, fmt.Errorf("%w: it claims %d bytes, and the most is %d", sim.ErrCorrupt, size, largestBundle)
	}
	plain, err := s2.Decode(nil, packed[1:])
	if err != nil {
		return nil, fmt.Errorf("%w: %w", sim.ErrCorrupt, err)
	}
	for len(plain) > 0 {
		if len(plain) < draftHead || int64(binary.BigEndian.Uint32(plain[8:])) > int64(len(plain)-draftHead) {
			return nil, fmt.Errorf("%w: it is cut short", sim.ErrCorrupt)
		}
		end := draftHead + int(binary.BigEndian.Uint32(plain[8:]))
		drafts = append(drafts, draft{binary.BigEndian.Uint64(plain), plain[draftHead:end]})
		plain = plain[end:]
	}
	return drafts, nil
}

// draftAfter returns the checkpoint that a room's last owner bundled after a row, or nil if there is none.
func (n *Node) draftAfter(ctx context.Context, latest row) ([]byte, error) {
	key := latest.header.Get(bundleHeader)
	if !strings.HasPrefix(key, bundleKey) {
		return nil, nil
	}
	r, err := n.saves.latest(ctx, key)
	if err != nil || r.revision == 0 {
		return nil, err
	}
	var checkpoint []byte
	drafts, err := unpackBundle(r.data)
	if i := slices.IndexFunc(drafts, func(d draft) bool { return d.follows == latest.revision }); i >= 0 {
		checkpoint, err = applyDelta(latest.data, drafts[i].data)
	}
	if err != nil {
		n.saves.alarms.raise("passing over a damaged row", fmt.Errorf("%s: %w", key, err))
	}
	return checkpoint, nil
}

// offerer is [host.Host.Offer].
type offerer func(ctx context.Context, id string, take func(checkpoint []byte) bool) error

// bundler writes one of a node's bundles again and again.
type bundler struct {
	node    *Node
	slot    int
	offer   offerer
	last    map[*holding]draft // for a room that is busy, or whose next row is still on its way
	refused bool               // NATS would not take the last, so this time the rooms are saved singly
}

// keepBundling writes each bundle at its own moment of every interval, until ctx is done.
func (n *Node) keepBundling(ctx context.Context, offer offerer) {
	var slots sync.WaitGroup
	for slot := range bundleSlots {
		slots.Go(func() {
			b := bundler{node: n, slot: slot, offer: offer}
			if pause(ctx, bundleInterval*time.Duration(slot)/bundleSlots) {
				every(ctx, bundleInterval, func() { n.alarms.raise("saving a bundle of checkpoints", b.write(ctx)) })
			}
		})
	}
	slots.Wait()
}

func (b *bundler) write(ctx context.Context) error {
	drafts := b.gather(ctx)
	b.refused = false
	if len(drafts) == 0 {
		return nil
	}
	_, err := b.node.saves.put(ctx, row{key: b.node.bundleKey(b.slot), data: packBundle(drafts)})
	b.refused = err != nil && !errors.Is(err, context.DeadlineExceeded)
	return err
}

// gather returns a draft of each of the slot's rooms that is in play. The host saves any that cannot be bundled.
func (b *bundler) gather(ctx context.Context) (drafts []draft) {
	n := b.node
	space := min(n.saves.largestRow()/2, largestBundle)
	if b.refused {
		space = 0
	}
	ctx, cancel := context.WithTimeout(ctx, busyTime)
	defer cancel()
	kept := map[*holding]draft{}
	for _, h := range n.holdings() {
		if slotOf(h.id) != b.slot {
			continue
		}
		if d := b.draft(ctx, h, space); d.follows > 0 && draftSize(d.data) <= space {
			space -= draftSize(d.data)
			drafts = append(drafts, d)
			kept[h] = d
		}
	}
	b.last = kept
	return drafts
}

// draft returns a room's newest draft, or zero if it has none that follows its latest row.
func (b *bundler) draft(ctx context.Context, h *holding, space int) draft {
	var checkpoint []byte
	var latest *basis
	err := b.offer(ctx, h.id, func(data []byte) bool {
		latest = h.basis.Load()
		if latest == nil || latest.era != b.node.saves.era.Load() || len(data) > largestDraft || draftHead+s2.MaxEncodedLen(len(data)) > space {
			return false
		}
		checkpoint = slices.Clone(data)
		return true
	})
	if !errors.Is(err, wire.ErrUnavailable) { // the host reports a room that keeps it busy
		b.node.alarms.raise("taking a room's checkpoint", err)
	}
	if len(checkpoint) > 0 {
		return draft{latest.revision, delta(latest.data, checkpoint)}
	}
	if latest := h.basis.Load(); latest != nil && latest.revision == b.last[h].follows {
		return b.last[h]
	}
	return draft{}
}
