package cluster

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/racekit-go/racekit/sim"
)

// formatVersion is that of every row in JSON. A row may gain fields within a version.
const formatVersion = 1

type versioned[T any] struct {
	Version int `json:"version"`
	Value   T   `json:"value"`
}

func encode[T any](key string, revision uint64, value T) row {
	data, _ := json.Marshal(versioned[T]{formatVersion, value}) // they hold only text and integers
	return row{key: key, revision: revision, data: data}
}

// decode gives the zero value for a row that was never written.
func decode[T any](r row) (value T, err error) {
	if r.revision == 0 {
		return value, nil
	}
	var v versioned[T]
	if err := json.Unmarshal(r.data, &v); err != nil {
		return value, fmt.Errorf("cluster: %s: %w: %w", r.key, sim.ErrCorrupt, err)
	}
	if v.Version != formatVersion {
		return value, fmt.Errorf("cluster: %s: %w: it is version %d", r.key, sim.ErrVersion, v.Version)
	}
	return v.Value, nil
}

// fetch returns a key's latest value and revision.
func fetch[T any](ctx context.Context, l *ledger, key string) (value T, revision uint64, err error) {
	r, err := l.latest(ctx, key)
	if err == nil {
		value, err = decode[T](r)
	}
	return value, r.revision, err
}
