package ai

// band is how far from the diagonal a ringSystem has entries.
const band = 4

// ringSystem is symmetric positive definite equations whose unknowns form a ring, each
// tied to two neighbours on either side. The rows take the ring's two halves in turn,
// which makes the matrix banded, so that it is solved in linear time.
type ringSystem []struct {
	left  [band + 1]float64 // from the diagonal leftwards
	value float64           // the right-hand side, and then the solution
}

func (s ringSystem) row(unknown int) int {
	if 2*unknown < len(s) {
		return 2 * unknown
	}
	return 2*(len(s)-unknown) - 1
}

func (s ringSystem) add(i, j int, x float64) {
	i, j = s.row(i), s.row(j)
	s[max(i, j)].left[max(i, j)-min(i, j)] += x
}

func (s ringSystem) value(unknown int) *float64 { return &s[s.row(unknown)].value }

// solve is Gaussian elimination, and leaves the matrix spoilt.
func (s ringSystem) solve() {
	for i := range s {
		for down := 1; down <= band && i+down < len(s); down++ {
			below := &s[i+down]
			factor := below.left[down] / s[i].left[0]
			for k := 1; k <= down; k++ {
				below.left[down-k] -= float64(factor * s[i+k].left[k])
			}
			below.value -= float64(factor * s[i].value)
		}
	}
	for i := len(s) - 1; i >= 0; i-- {
		for down := 1; down <= band && i+down < len(s); down++ {
			s[i].value -= float64(s[i+down].left[down] * s[i+down].value)
		}
		s[i].value /= s[i].left[0]
	}
}
