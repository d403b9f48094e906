package scoring_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/scoring"
)

func TestAFullRecordStillKeepsASeriousViolation(t *testing.T) {
	var record scoring.Violations
	for i := range 20 {
		record.Add(scoring.Violation{Offence: scoring.Speeding, Time: time.Duration(i) * time.Second, Serious: i == 12 || i == 15, Amount: 3})
	}
	var kept []int
	for _, v := range record.Kept {
		kept = append(kept, int(v.Time.Seconds()))
	}
	assert.Equal(t, []int{0, 1, 2, 3, 4, 5, 12, 15}, kept)
	assert.Equal(t, []int{20, 2}, []int{record.Count, record.Serious})
	assert.Equal(t, "speeding at 15s: 3.0 m, serious", record.Kept[7].String())
}
