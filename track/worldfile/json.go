package worldfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
)

// reader takes one value, which is sound JSON.
type reader func(value json.RawMessage) error

// key is one that an object may have.
type key struct {
	name string
	read reader
}

// checkSyntax says where a file is not JSON, and names the slips that people make in typing it.
func checkSyntax(text string) error {
	if strings.TrimSpace(text) == "" {
		return check.Invalid("the file is empty")
	}
	var syntax *json.SyntaxError
	if !errors.As(json.Unmarshal([]byte(text), new(json.RawMessage)), &syntax) {
		return nil
	}
	at := max(int(syntax.Offset)-1, 0)
	before, rest, cause := text[:at], text[at:], syntax.Error()
	switch {
	case strings.IndexAny(rest, "/#") == 0:
		cause = `JSON has no comments; use a key called "note"`
	case strings.IndexAny(rest, "]}") == 0 && strings.HasSuffix(strings.TrimSpace(before), ","):
		cause = "a comma follows the last item"
	case strings.IndexAny(rest, "'“”‘’") == 0:
		cause = `quotes must be straight and double, as in "line"`
	}
	line, column := 1+strings.Count(before, "\n"), len(before)-strings.LastIndexByte(before, '\n')
	return check.Invalid("line %d, column %d: the file is not sound JSON: %s", line, column, cause)
}

// readObject reads an object with known keys, in either case. It skips notes, and takes null for a key that is left out.
func readObject(value json.RawMessage, name string, keys []key) error {
	seen := make([]bool, len(keys))
	return readMembers(value, name, func(written string, value json.RawMessage) error {
		word := strings.ToLower(strings.TrimSpace(written))
		i := slices.IndexFunc(keys, func(k key) bool { return k.name == word })
		switch {
		case i < 0 && isNote(word):
			return nil
		case i < 0:
			names := make([]string, len(keys))
			for i, k := range keys {
				names[i] = k.name
			}
			return check.Invalid("%s has the unknown key %.60q; the keys are %s and note", name, written, strings.Join(names, ", "))
		case seen[i]:
			return check.Invalid("%s has the key %q twice", name, word)
		}
		seen[i] = true
		if string(value) == "null" {
			return nil
		}
		return keys[i].read(value)
	})
}

func isNote(key string) bool {
	return slices.Contains([]string{"note", "notes", "name", "comment"}, key) || strings.IndexAny(key, "_$/") == 0
}

// readMembers calls each with an object's members, in order.
func readMembers(value json.RawMessage, name string, each func(key string, value json.RawMessage) error) error {
	return readItems(value, name, '{', func(_ int, key string, value json.RawMessage) error { return each(key, value) })
}

// readList calls each with a list's items, which are numbered from 1.
func readList(value json.RawMessage, name string, each func(number int, value json.RawMessage) error) error {
	return readItems(value, name, '[', func(number int, _ string, value json.RawMessage) error { return each(number, value) })
}

// readItems reads an object or a list an item at a time, so that a long one is refused before it fills memory.
func readItems(value json.RawMessage, name string, bracket json.Delim, each func(number int, key string, value json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(value))
	if first, err := decoder.Token(); err != nil || first != bracket {
		if bracket == '{' {
			return mustBe(name, value, "an object, in { }")
		}
		return mustBe(name, value, "a list, in [ ]")
	}
	for number := 1; decoder.More(); number++ {
		if number > maxItems {
			return check.Invalid("%s has more than %d items", name, maxItems)
		}
		var key string
		if bracket == '{' {
			token, _ := decoder.Token() // an error comes again from Decode
			key, _ = token.(string)
		}
		var item json.RawMessage
		if err := decoder.Decode(&item); err != nil {
			return check.Invalid("%s: %v", name, err)
		}
		if err := each(number, key, item); err != nil {
			return err
		}
	}
	return nil
}

// into reads a plain value.
func into[T bool | float64 | string](target *T, name, want string) reader {
	return func(value json.RawMessage) error {
		if json.Unmarshal(value, target) != nil {
			return mustBe(name, value, want)
		}
		return nil
	}
}

// either reads one of two words, and notes whether it is the first.
func either(isFirst *bool, name, first, second string) reader {
	return func(value json.RawMessage) error {
		word := wordOf(value)
		if word != first && word != second {
			return mustBe(name, value, `"`+first+`" or "`+second+`"`)
		}
		*isFirst = word == first
		return nil
	}
}

// wordOf returns a string in lower case with no spaces round it, and "" for any other value.
func wordOf(value json.RawMessage) string {
	var word string
	_ = json.Unmarshal(value, &word)
	return strings.ToLower(strings.TrimSpace(word))
}

func mustBe(name string, value json.RawMessage, want string) error {
	const longest = 60 // bytes of the value that are shown
	shown := strings.Join(strings.Fields(string(value[:min(len(value), longest)])), " ")
	if len(value) > longest {
		shown = strings.ToValidUTF8(shown, "") + "…"
	}
	return check.Invalid("%s is %s; it must be %s", name, shown, want)
}
