// Package wireform has the parts of the protocol that pass only between a session and a replica. Most are the
// wire's form of another package's type: a car of a race's view, a section of a track, an owner's report.
// A game meets only the types that they stand for. Their units are those of package wire.
//
// A type stands beside its conversions. To add a field, put it last with the tag omitempty, set it
// in those conversions, and add it to docs/protocol.md.
package wireform
