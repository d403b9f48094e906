package manual

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"unicode"
)

// A page is a Markdown file, taken apart.
type page struct {
	path    string
	prose   []line // all that is outside the code blocks
	blocks  []block
	anchors map[string]bool // of its headings
}

type line struct {
	number int // from 1
	text   string
}

// A block is fenced code.
type block struct {
	language string
	start    int // the number of the line that opens the fence
	text     string
}

var (
	fence    = regexp.MustCompile("^\\s*```\\s*(\\w*)")
	heading  = regexp.MustCompile(`^#{1,6} +(.*)`)
	codeSpan = regexp.MustCompile("`[^`]+`")
	// linkTarget is the end of an inline link or image.
	linkTarget = regexp.MustCompile(`\]\(([^)\s]+)[^)]*\)`)
)

// readPages returns every page, by its path.
func readPages(repository fs.FS) (map[string]*page, error) {
	pages := map[string]*page{}
	err := eachFile(repository, []string{".md"}, func(name, text string) error {
		pages[name] = parsePage(name, text)
		return nil
	})
	return pages, err
}

func parsePage(name, text string) *page {
	p := &page{path: name, anchors: map[string]bool{}}
	fenced := false
	for i, text := range strings.Split(text, "\n") {
		if mark := fence.FindStringSubmatch(text); mark != nil {
			fenced = !fenced
			if fenced {
				p.blocks = append(p.blocks, block{language: strings.ToLower(mark[1]), start: i + 1})
			}
			continue
		}
		if fenced {
			p.blocks[len(p.blocks)-1].text += text + "\n"
			continue
		}
		p.prose = append(p.prose, line{i + 1, text})
		if title := heading.FindStringSubmatch(text); title != nil {
			p.addAnchor(title[1])
		}
	}
	return p
}

// addAnchor names a heading as GitHub does: in lower case, without punctuation, and numbered if the name is taken.
func (p *page) addAnchor(title string) {
	name := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, linkTarget.ReplaceAllString(strings.TrimSpace(title), ""))
	anchor := name
	for repeat := 1; p.anchors[anchor]; repeat++ {
		anchor = fmt.Sprintf("%s-%d", name, repeat)
	}
	p.anchors[anchor] = true
}

func (p *page) fault(number int, format string, arguments ...any) Fault {
	return Fault{Page: p.path, Line: number, Message: fmt.Sprintf(format, arguments...)}
}
