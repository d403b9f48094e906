package wireform_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/wireform"
)

func hundredths(x float64) float64 { return math.Round(x*100) / 100 }

func TestAStripAndASlipLoseOnlyWhatAViewSaysTheyDo(t *testing.T) {
	league := drag.DefaultConfig()
	league.RedLight, league.ProTree = true, 400*time.Millisecond
	for _, config := range []drag.Config{drag.DefaultConfig(), league} {
		match, err := drag.New(config, 1, []drag.Entry{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}})
		require.NoError(t, err)
		var v drag.View
		for match.Phase() == drag.Running {
			match.Advance(50*time.Millisecond, nil)
			match.View(&v)
			strip := wireform.StripOf(&v)
			for lane := range v.Lanes {
				want := v.Lanes[lane].Dash
				want.Speed, want.Distance = hundredths(want.Speed), hundredths(want.Distance)
				want.Throttle, want.NitrousLeft = want.Left, min(want.NitrousLeft, time.Millisecond)
				require.Equal(t, want, strip.Dash(lane, &config))
			}
		}

		var sent wireform.Match
		want := match.Log().Runs[0].Lanes
		for i := range want {
			sent.Lanes = append(sent.Lanes, wireform.Lane{Slip: wireform.SlipOf(&want[i])})
			want[i].Presses = nil
			slip := &want[i].Slip
			slip.LaunchRPM, slip.Distance = 0, 0
			slip.EighthSpeed, slip.TrapSpeed = hundredths(slip.EighthSpeed), hundredths(slip.TrapSpeed)
		}
		require.Equal(t, want, sent.AppendResults(nil))
	}
}

func TestAMatchNamesEveryPhaseAndOutcome(t *testing.T) {
	for phase := range drag.Over + 1 {
		for outcome := range drag.Abandoned + 1 {
			sent := wireform.Match{Phase: phase.String(), Outcome: outcome.String(), Run: 2, TimeLeft: 1500}
			var v drag.View
			sent.Fill(&v)
			require.Equal(t, drag.View{Phase: phase, Outcome: outcome, Run: 2, TimeLeft: 1500 * time.Millisecond}, v)
		}
	}
}
