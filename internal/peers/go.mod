module github.com/racekit-go/racekit/internal/peers

go 1.25.0

require github.com/ByteArena/box2d v1.0.2

require github.com/pmezard/go-difflib v1.0.0 // indirect
