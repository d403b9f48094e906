package codec

import (
	"fmt"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// skip passes over a number of values, of the kinds that [Append] writes. It counts
// the values that are left in place of recursing, so their nesting costs nothing.
func (d *decoder) skip(values int) error {
	for values > 0 {
		if values > len(d.rest) { // every value takes at least a byte
			return errTruncated
		}
		elements, err := d.skipToken()
		if err != nil {
			return err
		}
		values += elements - 1
	}
	return nil
}

// skipToken passes over a scalar, a text or the start of an array, and returns how many elements follow.
func (d *decoder) skipToken() (elements int, err error) {
	switch code := d.rest[0]; {
	case isArray(code):
		return d.claimed()
	case msgpcode.IsString(code), msgpcode.IsBin(code):
		size, err := d.claimed()
		d.rest = d.rest[size:]
		return 0, err
	case msgpcode.IsFixedNum(code), widths[code] > 0, code == msgpcode.Nil, code == msgpcode.True, code == msgpcode.False:
		_, err := d.token()
		return 0, err
	default:
		return 0, fmt.Errorf("an unknown field has the unsupported code %#x", code)
	}
}
