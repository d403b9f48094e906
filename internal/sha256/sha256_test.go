package sha256_test

import (
	standard "crypto/sha256"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/sha256"
)

func TestItAgreesWithTheStandardLibrary(t *testing.T) {
	data := make([]byte, 1<<20)
	for i := range data {
		data[i] = byte(i*131 + i>>8)
	}
	for size := range 300 {
		require.Equal(t, standard.Sum256(data[:size]), sha256.Sum(data[:size]), size)
	}
	require.Equal(t, standard.Sum256(data), sha256.Sum(data))
}
