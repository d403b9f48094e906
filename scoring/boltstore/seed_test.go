package boltstore

import _ "github.com/racekit-go/racekit/internal/seedtest"
