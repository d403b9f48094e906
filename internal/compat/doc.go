// Package compat holds what released versions stored and sent, which every later one must
// open and verify. It has only tests, and their fixtures in testdata.
//
// A fixture is never changed. When a format gets a new version, add a folder beside the others:
//
//	go test ./internal/compat -run Record -record=NAME -corners=NAME-corners -incidents=NAME-incidents
package compat
