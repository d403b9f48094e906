// Plugin is a Nakama module with every racekit mode. docs/nakama.md has the steps that build it, in a module of your own.
package main

import (
	"context"
	"database/sql"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/racekit-go/racekit/contrib/nakama"
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
)

// InitModule is what Nakama calls once it has loaded the plugin.
func InitModule(_ context.Context, _ runtime.Logger, _ *sql.DB, _ runtime.NakamaModule, initializer runtime.Initializer) error {
	return nakama.Register(initializer, nakama.DefaultConfig(
		raceset.Mode("rally", raceset.DefaultConfig()),
		raceset.Mode("circuit", raceset.CircuitConfig(physics.RacerCar())),
		dragmatch.Mode("drag", drag.DefaultConfig()),
	))
}

// A plugin's main is never called. It is here so that the package also builds in the usual way.
func main() {}
