package table

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Number returns a cell as a finite number. Its errors call the cell by name.
// Whether 1,234 is more than a thousand is settled by the file's other numbers.
func (t *Table) Number(row Row, column int, name string) (float64, error) {
	text := row.Cell(column)
	withPoint, point := parse(text, '.')
	withComma, comma := parse(text, ',')
	switch {
	case text == "":
		return 0, row.Invalid("%s is missing", name)
	case !point && !comma:
		return 0, row.Invalid("%s is %.40q, which is not a number", name, text)
	case point && (!comma || withPoint == withComma || t.mark == '.'):
		return withPoint, nil
	case !point || t.mark == ',':
		return withComma, nil
	}
	return 0, row.Invalid("%s is %.40q, which could be %v or %v; use one decimal mark, and no mark between thousands",
		name, text, withPoint, withComma)
}

// findMark returns the decimal mark of the numbers that can be read only one
// way, or 0 if they disagree. With none to go by, it is a point unless commas or
// semicolons hint otherwise.
func findMark(rows []Row, separator rune) byte {
	var points, commas, doubt bool
	for _, row := range rows {
		for _, cell := range row.Cells {
			_, point := parse(cell, '.')
			_, comma := parse(cell, ',')
			points, commas = points || point && !comma, commas || comma && !point
			doubt = doubt || point && comma && (separator == ';' || strings.Contains(cell, ","))
		}
	}
	switch {
	case commas && !points:
		return ','
	case !commas && (points || !doubt):
		return '.'
	}
	return 0
}

func countNumbers(cells []string) (count int) {
	for _, cell := range cells {
		if _, ok := parse(cell, '.'); ok {
			count++
		} else if _, ok := parse(cell, ','); ok && !strings.HasSuffix(cell, ",") {
			count++
		}
	}
	return count
}

// parse reads a decimal number with the given mark. The other mark, a space or an
// apostrophe may stand between its thousands.
func parse(text string, mark byte) (float64, bool) {
	text = strings.Replace(text, "−", "-", 1)
	whole, fraction, marked := strings.Cut(text, string(mark))
	if i := strings.IndexAny(whole, ".,' ’\u00a0\u202f"); i >= 0 {
		between, _ := utf8.DecodeRuneInString(whole[i:])
		groups := strings.Split(whole, string(between))
		lead := strings.TrimLeft(groups[0], "+-")
		if lead == "" || len(lead) > 3 || lead[0] == '0' {
			return 0, false
		}
		for _, group := range groups[1:] {
			if len(group) != 3 || strings.Trim(group, digits) != "" {
				return 0, false
			}
		}
		whole = strings.Join(groups, "")
	}
	if marked {
		whole += "." + fraction
	}
	if strings.Trim(whole, digits+"+-.eE") != "" { // ParseFloat also takes NaN, Inf and hexadecimal
		return 0, false
	}
	value, err := strconv.ParseFloat(whole, 64)
	return value, err == nil
}

const digits = "0123456789"
