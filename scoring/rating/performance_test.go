package rating

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestExpAgreesWithPackageMath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64Range(-700, 700).Draw(t, "x")
		require.InEpsilon(t, math.Exp(x), exp(x), 1e-13)
	})
}

// The reference sums logs over a fine grid, and differentiates the result's chance numerically.
func TestTheValueMovesAsBayesRuleSays(t *testing.T) {
	under := func(p performance, x float64) float64 {
		return 1 / math.Sqrt(1+math.Exp(-(x-p.median)/p.scale+math.Log(3)))
	}
	for _, field := range []struct{ ahead, behind int }{{0, 1}, {1, 0}, {2, 5}, {0, 127}, {40, 87}, {127, 0}} {
		rival := Rating{Value: 1600, Uncertainty: 80}
		rivals := make([]Rating, 127)
		for i := range rivals {
			rivals[i] = rival
		}
		uncertainty := math.Hypot(150, driftInARace)
		logChance := func(value float64) (sum float64) {
			own, theirs := performanceOf(value, uncertainty), performanceOf(rival.Value, rival.Uncertainty)
			for x := -3000.0; x < 5000; x += 2 {
				beaten := under(theirs, x)
				sum += (under(own, x+1) - under(own, x-1)) * math.Pow(beaten, float64(field.behind)) * math.Pow(1-beaten, float64(field.ahead))
			}
			return math.Log(sum)
		}
		want := 1500 + uncertainty*uncertainty*(logChance(1500.5)-logChance(1499.5))
		got := model{}.After(Rating{Value: 1500, Uncertainty: 150}, rivals[:field.ahead], nil, rivals[:field.behind])
		assert.InDelta(t, want, got.Value, 0.1, "%+v", field)
	}
}
