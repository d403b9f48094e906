package cluster

import (
	"context"
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/nats-io/nats.go/jetstream"
)

// A link leads to a value that is too large for one row, and so is stored in parts: in the rows FOLDER.NAME.NUMBER.
// Its name is never used again, so no writer can spoil another's parts. The zero link is no value.
type link struct {
	Name  string `json:"name"`
	Parts int    `json:"pieces"`
	Sum   uint32 `json:"crc32"`
}

func (to link) prefix(folder string) string { return folder + escape(to.Name) + "." }

// largestPart keeps one row from holding up the others, heartbeats among them, that share its connection.
const largestPart = 1 << 20

// putParts stores a value under a prefix that ends in a dot. Write the row that holds
// the link only afterwards, so that no reader finds half of the value.
func (l *ledger) putParts(ctx context.Context, folder string, value []byte) (link, error) {
	if len(value) == 0 {
		return link{}, nil
	}
	to := link{Name: rand.Text(), Sum: crc32.ChecksumIEEE(value)}
	for part := range slices.Chunk(value, min(l.largestRow(), largestPart)) {
		if _, err := l.put(ctx, row{key: fmt.Sprint(to.prefix(folder), to.Parts), data: part}); err != nil {
			l.discardParts(context.WithoutCancel(ctx), folder, to)
			return link{}, err
		}
		to.Parts++
	}
	return to, nil
}

// largestRow returns the most data that NATS takes in a row, with room left for its headers.
func (l *ledger) largestRow() int {
	const headerBytes = 1 << 10
	limit := int(l.js.Conn().MaxPayload())
	if l.config.MaxMsgSize > 0 {
		limit = min(limit, int(l.config.MaxMsgSize))
	}
	return max(limit-headerBytes, headerBytes)
}

// getParts returns a link's value, and whether every part of it was there and sound.
func (l *ledger) getParts(ctx context.Context, folder string, to link) (value []byte, whole bool, _ error) {
	for number := range to.Parts {
		part, err := l.latest(ctx, fmt.Sprint(to.prefix(folder), number))
		if err != nil || part.revision == 0 {
			return nil, false, err
		}
		value = append(value, part.data...)
	}
	return value, crc32.ChecksumIEEE(value) == to.Sum, nil
}

// discardParts frees parts to which no row links. If it fails, they stay until their folder is purged.
func (l *ledger) discardParts(ctx context.Context, folder string, to link) {
	if to.Name != "" {
		l.alarms.raise("deleting rows that are not needed", l.purge(ctx, to.prefix(folder)))
	}
}

// purge deletes the rows whose keys have a prefix.
func (l *ledger) purge(ctx context.Context, prefix string, options ...jetstream.StreamPurgeOpt) error {
	return l.call(ctx, func(ctx context.Context) error {
		return l.stream.Purge(ctx, append(options, jetstream.WithPurgeSubject(l.prefix+prefix+">"))...)
	})
}
