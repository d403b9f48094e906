// Package compat holds what each release stored, which every later one must open and verify.
// It has only tests, and their fixtures in testdata.
//
// A fixture is never changed. Before version N of the formats is released, add its folders beside the others:
//
//	go test ./internal/compat -run Record -record=vN -corners=vN-corners -incidents=vN-incidents
package compat
