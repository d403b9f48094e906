package manual

import (
	"go/scanner"
	"go/token"
	"strings"
)

// errorCheck opens the one kind of statement that an excerpt may leave out, as codeLines writes it.
const errorCheck = "if err != nil { "

// checkBlocks finds the Go blocks of a page that are not excerpts of a compiled file.
// An excerpt is a run of whole lines. Its comments and spacing are its own, and it may leave out `if err != nil {…}`.
func checkBlocks(p *page, code *source) []Fault {
	var faults []Fault
	for _, b := range p.blocks {
		if b.language != "go" && b.language != "golang" {
			continue
		}
		shown := codeLines(b.text)
		best, nearest := nearestExcerpt(shown, code)
		switch best {
		case len(shown):
		case 0:
			faults = append(faults, p.fault(b.start+shown[0].number,
				"no compiled file has this Go block: copy it from an Example, or add it to examples/internal/excerpts"))
		default:
			faults = append(faults, p.fault(b.start+shown[best].number,
				"this Go block follows %s:%d, but not from this line on: make the two the same", nearest.file.path, nearest.number()))
		}
	}
	return faults
}

// A place is one of a file's lines of code.
type place struct {
	file  *file
	index int
}

func (p place) number() int { return p.file.lines[p.index].number }

// nearestExcerpt returns the most lines that any file has of what is shown, from its start, and where they begin.
func nearestExcerpt(shown []line, code *source) (best int, nearest place) {
	if len(shown) == 0 {
		return 0, place{}
	}
	for _, start := range code.places[shown[0].text] {
		if n := sharedLines(shown, start.file.lines[start.index:]); n > best {
			best, nearest = n, start
		}
	}
	return best, nearest
}

// sharedLines counts the lines that are shown before the first that differs from the compiled ones.
func sharedLines(shown, compiled []line) int {
	for i, l := range shown {
		for len(compiled) > 0 && compiled[0].text == errorCheck && l.text != errorCheck {
			compiled = afterBraces(compiled)
		}
		if len(compiled) == 0 || compiled[0].text != l.text {
			return i
		}
		compiled = compiled[1:]
	}
	return len(shown)
}

// afterBraces returns what follows the line that closes the first line's brace.
func afterBraces(lines []line) []line {
	depth := 0
	for i, l := range lines {
		if strings.HasPrefix(l.text, "} ") {
			depth--
		}
		if strings.HasSuffix(l.text, "{ ") {
			depth++
		}
		if depth == 0 {
			return lines[i+1:]
		}
	}
	return nil
}

// codeLines returns the lines of Go that have code, without their comments, and with one space after each token.
func codeLines(text string) []line {
	positions := token.NewFileSet().AddFile("", -1, len(text))
	var tokens scanner.Scanner
	tokens.Init(positions, []byte(text), nil, 0)
	var lines []line
	for {
		at, kind, spelling := tokens.Scan()
		if kind == token.EOF {
			return lines
		}
		if kind == token.SEMICOLON && spelling == "\n" {
			continue
		}
		if spelling == "" {
			spelling = kind.String()
		}
		if number := positions.Line(at); len(lines) == 0 || lines[len(lines)-1].number != number {
			lines = append(lines, line{number: number})
		}
		lines[len(lines)-1].text += spelling + " "
	}
}
