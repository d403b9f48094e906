package boltstore

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
)

// A ladder is a skip list with counts, in a table. It finds a value's rank, and the value at a rank,
// in logarithmic time and with nothing kept in memory.
//
// Each of the table's keys is a level in one byte, and then a place: bytes whose order is that of the values.
// Level 0 has every place, with its value. Each level above has about one in fanOut of those below it, with
// the number of values from there up to the level's next place. Every level starts with the empty place, which has no value,
// and has no row until it has a count.
type ladder struct{ rows table }

const (
	fanOut   = 32
	topLevel = 4
)

// A rung is a place on one level.
type rung struct {
	place         []byte
	before, count int // of values: before the place, and from it up to the next rung
}

func rungKey(level int, place []byte) []byte { return append([]byte{byte(level)}, place...) }

func countOf(level int, place, data []byte) int {
	if level == 0 {
		return min(len(place), 1)
	}
	count, _ := binary.Uvarint(data)
	return int(count)
}

func (l ladder) setCount(level int, place []byte, count int) {
	l.rows.put(rungKey(level, place), binary.AppendUvarint(nil, uint64(count)))
}

// descend returns each level's last rung that is wanted, or else its first. Those that are wanted must come before the rest.
func (l ladder) descend(wanted func(rung) bool) (path [topLevel + 1]rung) {
	var at rung
	for level := topLevel; level >= 0; level-- {
		at.count = 0
		for key, data := range l.rows.from(rungKey(level, at.place)) {
			if int(key[0]) != level {
				break
			}
			next := rung{key[1:], at.before + at.count, countOf(level, key[1:], data)}
			if !bytes.Equal(next.place, at.place) && !wanted(next) {
				break
			}
			at = next
		}
		path[level] = at
	}
	return path
}

// approach returns each level's last rung before a place, and how many values come before that place.
func (l ladder) approach(place []byte) (path [topLevel + 1]rung, before int) {
	path = l.descend(func(r rung) bool { return bytes.Compare(r.place, place) < 0 })
	return path, path[0].before + path[0].count
}

func (l ladder) len() int {
	last := l.descend(func(rung) bool { return true })[0]
	return last.before + last.count
}

// add puts a value at a place that has none. Its height is by chance, so that no order of results can make a search long.
func (l ladder) add(place, value []byte) {
	path, before := l.approach(place)
	l.rows.put(rungKey(0, place), value)
	rising := true
	for level := 1; level <= topLevel; level++ {
		previous := path[level]
		kept := previous.count + 1
		rising = rising && rand.IntN(fanOut) == 0
		if rising {
			kept = before - previous.before
			l.setCount(level, place, previous.count+1-kept)
		}
		l.setCount(level, previous.place, kept)
	}
}

// remove takes out the value that a place has.
func (l ladder) remove(place []byte) {
	path, _ := l.approach(place)
	l.rows.delete(rungKey(0, place))
	for level := 1; level <= topLevel; level++ {
		previous, key := path[level], rungKey(level, place)
		inherited := countOf(level, place, l.rows.get(key)) // none if the place is not on this level
		l.rows.delete(key)
		l.setCount(level, previous.place, previous.count+inherited-1)
	}
}

// each gives up to count places and their values to do, after skipping some.
func (l ladder) each(skip, count int, do func(place, value []byte)) {
	first := l.descend(func(r rung) bool { return r.before <= skip })[0]
	if first.before != skip || first.count == 0 {
		return
	}
	for key, value := range l.rows.from(rungKey(0, first.place)) {
		if count <= 0 || key[0] != 0 {
			return
		}
		do(key[1:], value)
		count--
	}
}

// A step is a place and its value.
type step struct{ place, value []byte }

// layOut gives put the rows of a ladder of some steps, in order and with evenly spaced rungs.
func layOut(steps []step, put func(key, value []byte)) {
	slices.SortFunc(steps, func(a, b step) int { return bytes.Compare(a.place, b.place) })
	for _, s := range steps {
		put(rungKey(0, s.place), s.value)
	}
	for level, span := 1, fanOut; level <= topLevel; level, span = level+1, span*fanOut {
		for first := 0; first < len(steps); first += span {
			var place []byte
			if first > 0 {
				place = steps[first].place
			}
			put(rungKey(level, place), binary.AppendUvarint(nil, uint64(min(span, len(steps)-first))))
		}
	}
}
