package manual

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
)

var (
	// qualifiedName is pkg.Name, Type.Member or variable.Member, and any members that follow.
	qualifiedName = regexp.MustCompile(`\b[A-Z]*[a-z]\w*(?:\.[A-Z]\w*)+`)
	// newVariable is the first variable of a short declaration.
	newVariable = regexp.MustCompile(`(\w+)(?:, \w+)* :=`)
	// bareName is a code span that has only an exported name in mixed case, or a call of one.
	bareName = regexp.MustCompile("^`([A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*)(?:\\(.*\\))?`$")
)

// platformNames belong to Unity and .NET, and are not in our code.
var platformNames = []string{"AppContext.BaseDirectory", "ItemGroup", "OnDestroy"}

// checkNames finds the Go names in a page's prose and tables that nothing declares.
func checkNames(p *page, code *source) []Fault {
	var faults []Fault
	for _, l := range p.prose {
		for _, name := range namesIn(l.text) {
			if !code.declares(name) && !isOfVariable(name, p, code) && !isForeign(name, p, code) {
				faults = append(faults, p.fault(l.number, "nothing declares %s: write the name that the code has now, or remove the mention", name))
			}
		}
	}
	return faults
}

// isOfVariable reports whether a name is a member of a variable that the page's code declares, which may hide a package.
func isOfVariable(name string, p *page, code *source) bool {
	parts := strings.Split(name, ".")
	for _, b := range p.blocks {
		for _, declared := range newVariable.FindAllStringSubmatch(b.text, -1) {
			if declared[1] == parts[0] && len(parts) > 1 {
				return code.hasMember(parts[1:])
			}
		}
	}
	return false
}

// isForeign reports whether the page shows a client in another language, and the clients have every word of a name.
// A name that starts with one of our packages is Go's, unless the page has a variable of that name.
func isForeign(name string, p *page, code *source) bool {
	parts := strings.Split(name, ".")
	showsClient := slices.ContainsFunc(p.blocks, func(b block) bool {
		return slices.Contains([]string{"c", "csharp", "js"}, b.language) &&
			(code.packages[parts[0]] == nil || strings.Contains(b.text, parts[0]+"."))
	})
	unknown := slices.ContainsFunc(parts, func(part string) bool { return !code.foreign[part] })
	return showsClient && (!unknown || slices.Contains(platformNames, name))
}

func namesIn(prose string) []string {
	names := qualifiedName.FindAllString(linkTarget.ReplaceAllString(prose, " "), -1)
	for _, span := range codeSpan.FindAllString(prose, -1) {
		if bare := bareName.FindStringSubmatch(span); bare != nil {
			names = append(names, bare[1])
		}
	}
	return names
}

// declares reports whether a name, as a page writes it, stands for something.
// A name that has no package may be from any package.
func (s *source) declares(name string) bool {
	parts := strings.Split(name, ".")
	first, rest := parts[0], parts[1:]
	switch {
	case len(rest) == 0: // it may be a test's name, or another library's
		return s.words[name] || s.words["Benchmark"+name]
	case s.packages[first] != nil:
		return s.anySelects(s.packages[first], rest)
	case token.IsExported(first):
		return s.anySelects(s.public[first], rest)
	case s.imported[first]: // such as errors.Is
		return true
	default: // a variable, whose type the page does not give
		return s.hasMember(rest)
	}
}

// hasMember reports whether any type has these selectors.
func (s *source) hasMember(selectors []string) bool {
	return s.anySelects(s.public[selectors[0]], selectors[1:])
}

func (s *source) anySelects(candidates []*declaration, selectors []string) bool {
	return slices.ContainsFunc(candidates, func(d *declaration) bool { return s.selects(d, selectors) })
}
