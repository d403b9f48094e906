//go:build racekit_nojson

package wire

import (
	"errors"

	"github.com/racekit-go/racekit/internal/codec"
)

var errNoJSON = errors.New("wire: the build tag racekit_nojson has left JSON out")

func appendJSON[T any](b []byte, _ T) ([]byte, error) { return b, errNoJSON }

func decodeJSON[T any]([]byte, *T) error { return codec.Corrupt(errNoJSON) }
