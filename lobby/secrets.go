package lobby

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/racekit-go/racekit/internal/names"
)

const (
	// codeAlphabet has nothing that could be read as 0, 1, 2, 5 or 8, and no vowel to spell words with.
	codeAlphabet = "CDFGHJKMNPRTVWXY34679"

	idBytes, secretBytes = 8, 16
	// maxDraws bounds the search for an unused id or code.
	maxDraws = 100
)

func (l *Lobby) random(size int) ([]byte, error) {
	data := make([]byte, size)
	if _, err := io.ReadFull(l.source, data); err != nil {
		return nil, fmt.Errorf("lobby: reading the random source: %w", err)
	}
	return data, nil
}

// unused draws until it has text that is not a key of taken.
func (l *Lobby) unused(taken map[string]*Room, spell func([]byte) string) (string, error) {
	for range maxDraws {
		data, err := l.random(idBytes)
		if err != nil {
			return "", err
		}
		if text := spell(data); taken[text] == nil {
			return text, nil
		}
	}
	return "", errors.New("lobby: the random source repeats itself")
}

func spellCode(data []byte) string {
	const base = uint64(len(codeAlphabet))
	var code [names.CodeLength]byte
	for i, n := 0, binary.BigEndian.Uint64(data); i < names.CodeLength; i, n = i+1, n/base {
		code[i] = codeAlphabet[n%base]
	}
	return string(code[:])
}

// nextSeed returns a game's seed. A finished game may publish it, so it must not give away the next.
func (s *state) nextSeed() uint64 {
	sum := sha256.Sum256(s.Secret)
	s.Secret = sum[:secretBytes]
	return binary.BigEndian.Uint64(sum[secretBytes:])
}

// RoomOf returns the id of the room that a reconnect token is for, so that a cluster can route it.
func RoomOf(token string) (id string, err error) {
	if len(token) != 2*(idBytes+secretBytes) || strings.Trim(token, "0123456789abcdef") != "" {
		return "", fmt.Errorf("lobby: %w", ErrToken)
	}
	return token[:hex.EncodedLen(idBytes)], nil
}
