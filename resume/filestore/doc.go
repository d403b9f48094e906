// Package filestore keeps what package resume saves in folders: exact checkpoints in
// a [Store], and each lap's record and batch files through a [Journal].
//
// Every file is written under another name, synced and then renamed, so a crash
// leaves it whole or absent.
package filestore
