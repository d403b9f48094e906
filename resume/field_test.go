package resume_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/resume"
)

func TestAFieldHasEachCarOnceAndNoTotal(t *testing.T) {
	const rows = "name,laps,fraction\nAnn Lee,20,0.5\nBo,19,0.25\n"
	for _, total := range []string{"Total,39,0.75", "Total,2,"} {
		field, err := resume.ReadField(strings.NewReader(rows + total))
		require.NoError(t, err, total)
		assert.Len(t, field, 2, total)
	}
	field, err := resume.ReadField(strings.NewReader(rows + "Total,19,0.1"))
	require.NoError(t, err)
	assert.Len(t, field, 3)
	for _, again := range []string{"Ann\u00a0Lee", "Ann  Lee", "Ann Lee\u200b"} {
		_, err := resume.ReadField(strings.NewReader(rows + again + ",20,0.5"))
		assert.ErrorContains(t, err, "is on line 2 too", again)
	}
}
