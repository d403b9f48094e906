package memstore_test

import (
	"testing"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/scoring/storetest"
)

func TestConformance(t *testing.T) {
	storetest.RunKeyed(t, func(*testing.T) scoring.KeyedStore { return new(memstore.Keyed) })
}
