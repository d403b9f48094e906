package cluster

import (
	"encoding/json"

	"github.com/racekit-go/racekit/lobby"
)

// UnmarshalJSON reads a lease that any release wrote.
func (l *lease) UnmarshalJSON(data []byte) error {
	type fields lease // without this method
	var stored struct {
		fields
		// GatheringInBracket was written in place of Gathering for a room with a bracket.
		GatheringInBracket bool `json:"gathering_in_bracket"`
	}
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*l = lease(stored.fields)
	l.Gathering = l.Gathering || stored.GatheringInBracket
	if l.Code != "" { // the oldest leases have no kind
		l.Kind = lobby.Private
	}
	return nil
}
