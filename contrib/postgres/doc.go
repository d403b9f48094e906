// Package postgres keeps leaderboards, ratings, checkpoints and replays in PostgreSQL, through a pgx pool of yours.
//
//	db, err := postgres.Open(ctx, pool, "racekit")
//	boards, err := scoring.NewBoards(db.Keyed())
//	config.Checkpoints = db.Checkpoints("host-1")
//	config.Results, config.Pieces = db.Replays().Save, db.Replays().SavePiece
//
// [Open] makes its own tables, and brings them up to date. While the database is away, a call keeps trying for
// ten seconds, or until its context is done. A host tries again after that, so a restart of the database loses nothing.
// The pool may lead straight to the server, or through PgBouncer in session or transaction mode.
package postgres
