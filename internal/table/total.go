package table

import (
	"slices"
	"strings"
)

// totals are what a spreadsheet calls a row that sums up others.
var totals = strings.Fields(`total totals grandtotal subtotal sum average count summe gesamt gesamtergebnis ergebnis
	somme totalgeneral totale totaal suma`)

// IsTotal reports whether a cell could head a row that sums up others, as "Total:" could.
func IsTotal(cell string) bool { return slices.Contains(totals, Spelling(cell)) }

// SubtotalOf returns the rest of a cell such as "Ann Lee Total" or "Total Ann Lee", and otherwise "".
func SubtotalOf(cell string) string {
	if i := strings.LastIndexByte(cell, ' '); i > 0 && IsTotal(cell[i:]) {
		return cell[:i]
	}
	if first, rest, _ := strings.Cut(cell, " "); IsTotal(first) {
		return rest
	}
	return ""
}
