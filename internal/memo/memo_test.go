package memo

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHeavyResultsPushOutMore(t *testing.T) {
	m := Memo[int, int]{Size: 6, Weigh: func(key int) int { return key }}
	var computed []int
	for _, key := range []int{1, 2, 3, 1, 2, 3, 4, 4, 3, 9, 9} {
		_, _ = m.Get(key, func() (int, error) {
			computed = append(computed, key)
			return key, nil
		})
	}
	assert.Equal(t, []int{1, 2, 3, 4, 3, 9}, computed)
}
