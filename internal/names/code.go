package names

import "strings"

// CodeLength is the number of characters in an invite code.
const CodeLength = 6

// CleanCode returns an invite code as a room has it, from the way that a person typed it.
func CleanCode(typed string) string { return strings.ToUpper(strings.TrimSpace(typed)) }
