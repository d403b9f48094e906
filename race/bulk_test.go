//go:build bulk

package race_test

import "testing"

func TestBulkHonestOwnersAreNeverRefused(t *testing.T) { raceHonestOwners(t, 10_000) }

func TestBulkNoCutterBeatsTheSameDriverOnTheRoad(t *testing.T) { raceCutters(t, 12) }

func TestBulkTheAIIsNeverCharged(t *testing.T) { raceTheAI(t, 12) }

// A driver who is unsettled, and neither spins nor leaves the road until later, can still cut a bend.
func TestBulkACarThatIsPushedOrUnsettledIsRarelyCharged(t *testing.T) {
	if charged, races := raceMishaps(t, 12); len(charged) > races/50 {
		t.Errorf("in %d races: %q", races, charged)
	}
}
