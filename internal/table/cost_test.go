package table_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/internal/table"
)

func TestQuotesAndEmptyColumnsCostLittleMoreThanPlainRows(t *testing.T) {
	const rows = 20_000
	format := table.Format{Columns: [][]string{{"car"}, {"lap"}, {"time"}}, MaxBytes: 1 << 24, MaxRows: rows, Text: true}
	for name, row := range map[string]string{
		"plain":         "Ann,12,72.605\n",
		"quoted":        `"Ann","12","72.605"` + "\n",
		"empty columns": "Ann,12,72.605" + strings.Repeat(",", 100) + "\n",
	} {
		text := "car,lap,time\n" + strings.Repeat(row, rows)
		bytes := alloctest.Bytes(func() {
			file, err := table.Read(strings.NewReader(text), format)
			require.NoError(t, err)
			require.Len(t, file.Rows, rows)
		})
		t.Logf("%s: %d bytes a row", name, bytes/rows)
		assert.Less(t, bytes, int64(rows*2000), name)
	}
}
