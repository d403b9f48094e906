package alloctest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/internal/alloctest"
)

var escaped []byte

func TestEveryAllocationOfARunIsCounted(t *testing.T) {
	for period, want := range map[int]int{1: 1000, 2: 500, 1000: 1, 1001: 0} {
		assert.Equal(t, want, alloctest.Count(1000, func() func() {
			escaped = make([]byte, 1024)
			tick := 0
			return func() {
				tick++
				if tick%period == 0 {
					escaped = make([]byte, 1024)
				}
			}
		}), "one in %d steps", period)
	}
}

func TestAnAllocationThatDoesNotRecurIsNotCounted(t *testing.T) {
	escaped = nil
	assert.Zero(t, alloctest.Count(10, func() func() {
		return func() {
			if escaped == nil {
				escaped = make([]byte, 1024)
			}
		}
	}))
}

func TestBytesCountsWhatWasFreedAgain(t *testing.T) {
	assert.InEpsilon(t, 16<<20, alloctest.Bytes(func() {
		for range 16 {
			escaped = make([]byte, 1<<20)
		}
	}), 0.05)
}
