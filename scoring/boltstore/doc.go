// Package boltstore keeps leaderboards in one bbolt file. The order of each board is in the file
// too, so recording and ranking take logarithmic time and no board is held in memory.
//
// # Damage
//
// [Open] checks the whole file, and every call checks the rows that it reads. If only rows are bad, a new file
// with all the others takes the place of the damaged one, which is renamed to end in ".damaged-1", or the next free
// number. That is logged to slog's default logger, and [Store.Damage] returns it. A file with any other damage is
// left alone, and refused with an error that names it and matches sim.ErrCorrupt.
//
// # The file
//
// Four buckets hold the rows of every board. A row's key starts with its board's key and a zero byte, and its value
// ends with a CRC-32C of the key and the rest of the value.
//
//	entries  each player's record
//	ladder   the records again, in order and with counts
//	replays  each player's replay
//	claims   the player who holds each print
//
// The bucket "tally" has the format's version, the number of rows and the sum of their checksums.
package boltstore
