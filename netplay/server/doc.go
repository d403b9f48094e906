// Package server is a whole racing server in one call.
//
//	config := server.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
//	config.Authenticate, config.Results = checkLogin, payOut
//	err := server.Run(ctx, config)
//
// [Run] listens, runs a [host.Host], answers health checks and obeys signals. It keeps rooms, leaderboards,
// replays and tracks in a [Folder]. Anything more is a [Part], and takes one more argument: [TLS], and
// from the modules under contrib, PostgreSQL, Prometheus, WebTransport and a cluster on NATS.
//
// The server is only plumbing. To fit racekit into a server that you have, use packages host and ws alone.
package server
