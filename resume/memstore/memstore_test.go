package memstore_test

import (
	"testing"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/resume/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(*testing.T) resume.Store { return new(memstore.Store) })
}
