package check_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

func TestRangeIncludesBothEnds(t *testing.T) {
	require.NoError(t, check.Range("Laps", 1, 1, 10))
	require.NoError(t, check.Range("Laps", 10, 1, 10))
}

func TestFailuresNameTheCauseAndMatchErrInvalid(t *testing.T) {
	for want, err := range map[string]error{
		"Laps is 0, want 1 to 10":     check.Range("Laps", 0, 1, 10),
		"Laps is 11, want 1 to 10":    check.Range("Laps", 11, 1, 10),
		"Grip is NaN, want 0 to 2":    check.Range("Grip", math.NaN(), 0, 2),
		"Grip is +Inf, want 0 to 2":   check.Range("Grip", math.Inf(1), 0, 2),
		"Wait is -1s, want 0s to 10s": check.Range("Wait", -time.Second, 0, 10*time.Second),
		"over 100% full":              check.That(false, "over 100% full"),
		"car 3 has no name":           check.Invalid("car %d has no name", 3),
	} {
		require.ErrorIs(t, err, sim.ErrInvalid)
		require.EqualError(t, err, "invalid value: "+want)
	}
}

func TestFirstReportsTheEarliestFailure(t *testing.T) {
	require.NoError(t, check.First("race", nil, check.That(true, "fine")))

	err := check.First("race", nil, check.Invalid("one"), check.Invalid("two"))
	require.ErrorIs(t, err, sim.ErrInvalid)
	require.EqualError(t, err, "race: invalid value: one")
}
