package racekit_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/manual"
)

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestTheReadmeShowsTheExample(t *testing.T) {
	body := regexp.MustCompile(`(?s)func Example\(\) \{(.*)\t// Output`).FindStringSubmatch(read(t, "example_test.go"))[1]
	assert.Contains(t, read(t, "README.md"), "```go"+strings.ReplaceAll(body, "\n\t", "\n")+"```")
}

func TestThePagesAgreeWithTheSource(t *testing.T) {
	faults, err := manual.Check(os.DirFS("."))
	require.NoError(t, err)
	for _, fault := range faults {
		t.Error(fault)
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	readme := read(t, "README.md")
	for _, page := range append(pages, guides(t)...) {
		assert.True(t, strings.Contains(readme, "("+filepath.ToSlash(page)+")"), "add a link to %s to README.md", page)
	}
}

func guides(t *testing.T) []string {
	pages, err := filepath.Glob("docs/guides/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	return pages
}

func TestAGuidesCodeIsFromTheFilesThatItLinksTo(t *testing.T) {
	indent := regexp.MustCompile(`(?m)^[ \t]+`)
	link := regexp.MustCompile(`\]\(([^)]+\.(?:go|js|html|cs))\)`)
	block := regexp.MustCompile("(?s)```(?:go|js|html|csharp)(\n.*?\n)```")
	for _, page := range guides(t) {
		text, source := read(t, page), "\n"
		for _, file := range link.FindAllStringSubmatch(text, -1) {
			source += indent.ReplaceAllString(read(t, filepath.Join(filepath.Dir(page), file[1])), "")
		}
		blocks := block.FindAllStringSubmatch(text, -1)
		assert.NotEmpty(t, blocks, page)
		for _, code := range blocks {
			assert.True(t, strings.Contains(source, indent.ReplaceAllString(code[1], "")), "%s shows code that none of its files has:%s", page, code[1])
		}
	}
}
