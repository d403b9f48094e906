//go:build !racekit_nojson

package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/pattern"
)

func appendJSON[T any](b []byte, v T) ([]byte, error) {
	text, err := json.Marshal(&v)
	return append(b, text...), err
}

// textOrFloat matches a JSON string, or a number that has a fraction or an exponent.
var textOrFloat = pattern.Lazy{Text: `"(?:[^"\\]|\\.)*"|-?\d+[.eE][-+.eE\d]*`}

// wholeNumber writes a float such as 5.0 as the integer that encoding/json wants, and leaves all else.
func wholeNumber(token []byte) []byte {
	f, err := strconv.ParseFloat(string(token), 64)
	if err != nil || f != math.Trunc(f) || math.Abs(f) >= 1<<63 {
		return token
	}
	return strconv.AppendInt(nil, int64(f), 10)
}

func decodeJSON[T any](data []byte, v *T) error {
	var fresh T
	err := json.Unmarshal(data, &fresh)
	if isUnfitNumber(err) {
		err = json.Unmarshal(textOrFloat.Compiled().ReplaceAllFunc(data, wholeNumber), &fresh)
	}
	if isUnfitNumber(err) {
		*v = fresh
		return codec.Corrupt(fmt.Errorf("wire: %w: %w", codec.ErrRange, err))
	}
	if err == nil {
		*v = fresh
	}
	return codec.Corrupt(check.First("wire", err))
}

// isUnfitNumber tells such a number from one where no number belongs, of which json does not give the value.
func isUnfitNumber(err error) bool {
	var mismatch *json.UnmarshalTypeError
	return errors.As(err, &mismatch) && strings.HasPrefix(mismatch.Value, "number ")
}
