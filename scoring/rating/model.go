package rating

import (
	"math"
	"time"

	"github.com/racekit-go/racekit/sim"
)

// The model's constants. All but the first are standard deviations, in units of a rating's Value.
const (
	newcomerValue       = 1500
	newcomerUncertainty = 300
	luck                = 250 // of one race's performance about the driver's skill
	driftInARace        = 30  // of skill
	driftInADay         = 10
)

// halfShown is how many evenly matched rivals it takes for a place to show half of what there is to know of a performance.
const halfShown = 2

// Default returns racekit's System. A newcomer is rated 1500, with an uncertainty of 300.
//
// It takes each race as one performance, which is the driver's skill plus luck, and which the driver's place brackets
// among the rivals' performances. So a larger field measures that performance more finely, but is still one race.
// Luck has a long tail on the bad side, since a crash can put anybody last, and so one bad race costs a bounded amount.
// Skill drifts with each race and each day, so recent results count for most.
func Default() System { return model{} }

type model struct{}

func (model) Current(r Rating, now time.Time) Rating {
	if r == (Rating{}) {
		return Rating{Value: newcomerValue, Uncertainty: newcomerUncertainty}
	}
	const millisecondsInADay = 24 * 60 * 60 * 1000
	days := max(float64(now.UnixMilli()-r.At.UnixMilli()), 0) / millisecondsInADay
	r.Uncertainty = drifted(r.Uncertainty, float64(days*(driftInADay*driftInADay)))
	return r
}

// drifted adds a variance to an uncertainty. Nobody is less known than a newcomer.
func drifted(uncertainty, variance float64) float64 {
	return min(math.Sqrt(float64(uncertainty*uncertainty)+variance), newcomerUncertainty)
}

// After moves the value to the mean that Bayes' rule gives. The uncertainty falls by what such a field
// is expected to show, whatever the place, so that a better place always gives more [Rating.Points].
func (model) After(driver Rating, ahead, level, behind []Rating) Rating {
	uncertainty := drifted(driver.Uncertainty, driftInARace*driftInARace)
	variance := float64(uncertainty * uncertainty)
	own := performanceOf(driver.Value, uncertainty)

	belief := newBelief(own, len(ahead)+len(level)+len(behind))
	expected := belief.surprise()
	var evenRivals float64
	for outcome, rivals := range [...][]Rating{lost: ahead, tied: level, won: behind} {
		for _, r := range rivals {
			rival := performanceOf(r.Value, drifted(r.Uncertainty, 0))
			belief.learn(outcome, rival)
			evenRivals += own.evenness(rival)
		}
	}

	shift := float64(variance / own.scale * (belief.surprise() - expected))
	driver.Value = sim.Clamp(driver.Value+shift, -maxValue, maxValue)
	shown := evenRivals / (evenRivals + halfShown)
	learnt := float64(shown * variance / (variance + luck*luck))
	driver.Uncertainty = min(math.Sqrt(variance*(1-learnt)), driver.Uncertainty) // or an easy win would cost points
	return driver
}
