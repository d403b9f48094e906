package rating

import (
	"time"

	"github.com/racekit-go/racekit/internal/codec"
)

// A ladder keeps a rating in place of the replay of its player's entry, and a match's changes in place of that of the match's.
var (
	ratingFormat  = codec.Format{Name: "rating", Version: 1, MaxSize: 4096}
	changesFormat = codec.Format{Name: "rated match", Version: 1, MaxSize: 1 << 20}
)

type storedRating struct {
	Value, Uncertainty float64
	Races              int
	At                 int64 // Unix milliseconds
}

type storedChange struct {
	Player        []byte // which need not be text
	Before, After storedRating
}

func (r Rating) stored() storedRating {
	return storedRating{r.Value, r.Uncertainty, r.Races, r.At.UnixMilli()}
}

func (s storedRating) rating() Rating {
	return Rating{s.Value, s.Uncertainty, s.Races, time.UnixMilli(s.At).UTC()}
}

func sealRating(r Rating) ([]byte, error) {
	s := r.stored()
	return codec.Seal(nil, ratingFormat, &s)
}

func openRating(data []byte) (Rating, error) {
	var s storedRating
	if err := codec.Open(data, ratingFormat, &s); err != nil {
		return Rating{}, err
	}
	return s.rating(), codec.Corrupt(s.rating().validate("the rating"))
}

func sealChanges(changes []Change) ([]byte, error) {
	all := make([]storedChange, len(changes))
	for i, c := range changes {
		all[i] = storedChange{[]byte(c.Player), c.Before.stored(), c.After.stored()}
	}
	return codec.Seal(nil, changesFormat, &all)
}

func openChanges(data []byte) ([]Change, error) {
	var all []storedChange
	if err := codec.Open(data, changesFormat, &all); err != nil {
		return nil, err
	}
	changes := make([]Change, len(all))
	for i, s := range all {
		changes[i] = Change{string(s.Player), s.Before.rating(), s.After.rating()}
	}
	return changes, nil
}
