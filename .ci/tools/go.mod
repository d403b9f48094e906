module github.com/racekit-go/racekit/tools

go 1.25.0

require golang.org/x/tools v0.34.0

require (
	golang.org/x/mod v0.25.0 // indirect
	golang.org/x/sync v0.15.0 // indirect
)
