package manual

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// source is an index of the code of every module.
type source struct {
	places   map[string][]place        // where each line of Go stands, by its text
	packages map[string][]*declaration // by name; memstore, for one, names two
	folders  map[string]*declaration   // the same packages, by folder
	public   map[string][]*declaration // by name: all that is declared outside the root's internal folder, at any depth
	imported map[string]bool           // the names of the other packages that the code imports
	words    map[string]bool           // of the Go code, tests included, but not of its comments
	foreign  map[string]bool           // the words of the clients in other languages
}

// A file is a compiled Go file.
type file struct {
	path    string
	lines   []line
	imports map[string]string // paths, by the name that the file uses
	pkg     *declaration
}

// A declaration is a package, or something that is declared in a package or a type.
type declaration struct {
	members map[string]*declaration
	file    *file
	// inherits are the types whose members it has too: a field's own type, an alias's target, or what a type embeds.
	inherits []ast.Expr
}

var (
	versionSuffix = regexp.MustCompile(`(/v\d+|\.go|-go)$`)
	neverBuilt    = regexp.MustCompile(`(?m)^//go:build ignore$`)
)

func readSource(repository fs.FS) (*source, error) {
	s := &source{
		places:   map[string][]place{},
		packages: map[string][]*declaration{},
		folders:  map[string]*declaration{},
		public:   map[string][]*declaration{},
		imported: map[string]bool{},
		words:    map[string]bool{},
		foreign:  map[string]bool{},
	}
	err := eachFile(repository, []string{".go", ".cs", ".h", ".js"}, func(name, text string) error {
		if path.Ext(name) == ".go" {
			return s.addFile(name, text)
		}
		addWords(s.foreign, text)
		return nil
	})
	return s, err
}

func addWords(words map[string]bool, text string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		words[word] = true
	}
}

func (s *source) addFile(name, text string) error {
	if neverBuilt.MatchString(text) {
		return nil
	}
	syntax, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	f := &file{path: name, lines: codeLines(text), imports: map[string]string{}}
	for i, l := range f.lines {
		s.places[l.text] = append(s.places[l.text], place{f, i})
		addWords(s.words, l.text)
	}
	for _, spec := range syntax.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
		local := path.Base(versionSuffix.ReplaceAllString(imported, ""))
		s.imported[local] = true
		if spec.Name != nil {
			local = spec.Name.Name
		}
		f.imports[local] = imported
	}
	if strings.HasSuffix(name, "_test.go") {
		return nil
	}
	f.pkg = s.folders[path.Dir(name)]
	if f.pkg == nil {
		f.pkg = &declaration{members: map[string]*declaration{}}
		s.folders[path.Dir(name)] = f.pkg
		s.packages[syntax.Name.Name] = append(s.packages[syntax.Name.Name], f.pkg)
	}
	for _, declared := range syntax.Decls {
		s.addDeclaration(f, declared)
	}
	return nil
}

func (s *source) addDeclaration(f *file, declared ast.Decl) {
	switch declared := declared.(type) {
	case *ast.FuncDecl:
		owner := f.pkg
		if declared.Recv != nil {
			_, receiver := typeName(declared.Recv.List[0].Type)
			owner = s.member(f, f.pkg, receiver)
		}
		s.member(f, owner, declared.Name.Name).setType(f, declared.Type)
	case *ast.GenDecl:
		for _, spec := range declared.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				s.addType(f, s.member(f, f.pkg, spec.Name.Name), spec.Type)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					s.addType(f, s.member(f, f.pkg, name.Name), spec.Type)
				}
			}
		}
	}
}

// addType gives a declaration the members of its type.
func (s *source) addType(f *file, d *declaration, written ast.Expr) {
	d.file = f
	var fields *ast.FieldList
	switch written := written.(type) {
	case *ast.StructType:
		fields = written.Fields
	case *ast.InterfaceType:
		fields = written.Methods
	default:
		d.setType(f, written)
		return
	}
	for _, field := range fields.List {
		for _, name := range field.Names {
			s.addType(f, s.member(f, d, name.Name), field.Type)
		}
		if len(field.Names) == 0 {
			_, embedded := typeName(field.Type)
			s.member(f, d, embedded).setType(f, field.Type)
			d.setType(f, field.Type)
		}
	}
}

func (d *declaration) setType(f *file, written ast.Expr) {
	d.file = f
	d.inherits = append(d.inherits, written)
}

// member returns an owner's member, which it adds if it is new.
func (s *source) member(f *file, owner *declaration, name string) *declaration {
	if owner.members[name] == nil {
		d := &declaration{members: map[string]*declaration{}}
		owner.members[name] = d
		if !strings.HasPrefix(f.path, "internal/") {
			s.public[name] = append(s.public[name], d)
		}
	}
	return owner.members[name]
}

// typeName returns the named type at the heart of a written one: the element of a collection, or a function's first result.
func typeName(written ast.Expr) (qualifier, name string) {
	switch written := written.(type) {
	case *ast.Ident:
		return "", written.Name
	case *ast.SelectorExpr:
		_, qualifier = typeName(written.X)
		return qualifier, written.Sel.Name
	case *ast.StarExpr:
		return typeName(written.X)
	case *ast.IndexExpr:
		return typeName(written.X)
	case *ast.IndexListExpr:
		return typeName(written.X)
	case *ast.ArrayType:
		return typeName(written.Elt)
	case *ast.MapType:
		return typeName(written.Value)
	case *ast.FuncType:
		if written.Results.NumFields() > 0 {
			return typeName(written.Results.List[0].Type)
		}
	}
	return "", ""
}

// declarationOf returns the declaration of a type as a file writes it, or nil if the type is from outside the repository.
func (s *source) declarationOf(f *file, written ast.Expr) *declaration {
	qualifier, name := typeName(written)
	if qualifier == "" {
		return f.pkg.members[name]
	}
	// A package's folder is the longest end of its import path that is one.
	for folder := f.imports[qualifier]; folder != ""; {
		if pkg := s.folders[folder]; pkg != nil {
			return pkg.members[name]
		}
		_, folder, _ = strings.Cut(folder, "/")
	}
	return nil
}

// selects reports whether the selectors, one after another, lead from a declaration to a member.
// Visited holds the types that have been searched for the first selector, since a type can embed itself.
func (s *source) selects(d *declaration, selectors []string, visited ...*declaration) bool {
	if len(selectors) == 0 {
		return true
	}
	if member := d.members[selectors[0]]; member != nil {
		return s.selects(member, selectors[1:])
	}
	visited = append(visited, d)
	for _, written := range d.inherits {
		inherited := s.declarationOf(d.file, written)
		if inherited != nil && !slices.Contains(visited, inherited) && s.selects(inherited, selectors, visited...) {
			return true
		}
	}
	return false
}
