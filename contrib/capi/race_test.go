package capi

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/race"
)

func TestACutsEventHasItsCost(t *testing.T) {
	assert.InDelta(t, 1.5, float64(eventOf(&race.Event{Kind: race.Cut, Cost: 1500 * time.Millisecond}).cost), 0)
}
