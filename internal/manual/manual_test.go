package manual_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/manual"
)

// planted is a small repository. Its pages are added by each test.
var planted = map[string]string{
	"sim/sim.go": `package sim
		type Clock struct{ *Clock; Tick int }`,
	"race/race.go": `package race
		import ("errors"; "example.com/kit/sim")
		type Config struct{ sim.Clock; Laps int; Cars []*Car }
		type Settings = Config
		type Car struct{ Name string }
		type Driver interface{ Drive() }
		// New was once called Build.
		func New(Config) (*Car, error) { return nil, errors.ErrUnsupported }
		func (*Car) Stop() {}`,
	"race/example_test.go": `package race_test
		func Example() {
			sim, err := race.New(config) // a comment
			if err != nil {
				if fatal {
					return
				}
			}
			sim.Stop()
			fmt.Println("a // b")
		}`,
	"race/testdata/old.go":    "package race\nfunc Old() {\nold()\n}",
	"race/ignored.go":         "//go:build ignore\n\npackage race\nfunc Ignored() {\nignored()\n}",
	"internal/codec/codec.go": "package codec\ntype Config struct{ Depth int }",
	"contrib/nats/go.mod":     "module example.com/kit/contrib/nats",
	"contrib/nats/cluster.go": "package cluster\nfunc Open() {}",
	"contrib/capi/Client.cs":  "class View { bool Joining; }",
	"docs/other.md":           "# Other\n## Laps, `Config` and time\n## Again\n## Again\n```sh\n# Comment\n```\n",
}

func check(t *testing.T, name, text string) []manual.Fault {
	repository := fstest.MapFS{name: {Data: []byte(text)}}
	for path, text := range planted {
		repository[path] = &fstest.MapFile{Data: []byte(text)}
	}
	faults, err := manual.Check(repository)
	require.NoError(t, err)
	return faults
}

func goBlock(lines ...string) string { return "```go\n" + strings.Join(lines, "\n") + "\n```\n" }

func TestATruePagePasses(t *testing.T) {
	page := "# Page\n" +
		"`race.New`, race.Config.Laps, `Config.Tick`, `Settings.Cars.Name`, `Car.Stop()`, `race.Driver.Drive` and `cluster.Open`.\n" +
		"`config.Laps`, `errors.Is`, `codec.Config.Depth`, `Laps`, `Example`, `README.md`, `SYS.PING`, Node.js and `a[0](b)`.\n" +
		"[a](other.md#laps-config-and-time) [b](other.md#again-1) [c](#page) [d](../race) [e](https://example.com/x.Y#z)\n" +
		goBlock("sim, err := race.New(config)", "", "// its own comment", "sim.Stop()   // and another") +
		"`sim.Stop` is a method of that variable, and `View.Joining` is C#.\n" +
		"```csharp\nGone.Name();\n```\n"
	assert.Empty(t, check(t, "docs/page.md", page))
	assert.Empty(t, check(t, "docs/page.md", strings.ReplaceAll(page, "\n", "\r\n")))
}

func TestEachKindOfFaultIsFound(t *testing.T) {
	for _, c := range []struct {
		fault, text string
		line        int
		message     string
	}{
		{"a package's name", "`race.Gone`", 1, "nothing declares race.Gone: write the name"},
		{"a name outside backticks", "| race.Gone |", 1, "race.Gone"},
		{"a name in another module", "`cluster.Close`", 1, "cluster.Close"},
		{"a name in the wrong package", "`sim.Config`", 1, "sim.Config"},
		{"a package", "`gone.Name.Laps`", 1, "gone.Name.Laps"},
		{"a type", "`Gone.Laps`", 1, "Gone.Laps"},
		{"another type's method", "`Config.Stop()`", 1, "Config.Stop"},
		{"a field", "`race.Config.Gone`", 1, "race.Config.Gone"},
		{"a field's field", "`Config.Cars.Laps`", 1, "Config.Cars.Laps"},
		{"a variable's field", "`config.Gone`", 1, "config.Gone"},
		{"an internal type's field", "`Config.Depth`", 1, "Config.Depth"},
		{"a test's name", "`race.Example`", 1, "race.Example"},
		{"a name in test data", "`race.Old`", 1, "race.Old"},
		{"a name that only a comment has", "`Build`", 1, "Build"},
		{"a name of C# on a page of Go", "`View.Joining`", 1, "View.Joining"},
		{"a name of C#", "```csharp\n```\n`View.Gone`", 3, "View.Gone"},

		{"a block", goBlock("", "race.Gone()"), 3, "no compiled file has this Go block: copy it"},
		{"a block in test data", goBlock("old()"), 2, "no compiled file"},
		{"a block that is never built", goBlock("ignored()"), 2, "no compiled file"},
		{"a changed line", goBlock("sim, err := race.New(config)", "sim.Start()"), 3, "follows race/example_test.go:3, but"},
		{"a changed string", goBlock("sim.Stop()", `fmt.Println("a // c")`), 3, "follows race/example_test.go:9, but"},
		{"a line left out", goBlock("sim, err := race.New(config)", `fmt.Println("a // b")`), 3, "make the two the same"},

		{"a link", "[a](gone.md)", 1, "there is no file docs/gone.md: correct the link"},
		{"an image", "![a](gone.png)", 1, "docs/gone.png"},
		{"a link out of the repository", "[a](../../other.md)", 1, "../other.md"},
		{"an anchor", "[a](other.md#laps)", 1, "docs/other.md has no heading #laps: link to one of #again, #again-1, "},
		{"an anchor on the same page", "[a](#gone)", 1, "docs/page.md has no heading #gone"},
		{"an anchor to a comment", "[a](other.md#comment)", 1, "#comment"},
	} {
		t.Run(c.fault, func(t *testing.T) {
			faults := check(t, "docs/page.md", c.text)
			require.Len(t, faults, 1)
			assert.Equal(t, "docs/page.md", faults[0].Page)
			assert.Equal(t, c.line, faults[0].Line)
			assert.Contains(t, faults[0].Message, c.message)
		})
	}
}

func TestTheChangelogMayNameWhatIsGone(t *testing.T) {
	faults := check(t, "CHANGELOG.md", "`race.Gone`\n"+goBlock("race.Gone()")+"[a](gone.md)")
	require.Len(t, faults, 1)
	assert.Equal(t, "CHANGELOG.md:5: there is no file gone.md: correct the link, or remove it", faults[0].String())
}

func TestSourceThatDoesNotParseIsAnError(t *testing.T) {
	_, err := manual.Check(fstest.MapFS{"race/race.go": {Data: []byte("package race\nfunc {")}})
	assert.ErrorContains(t, err, "race/race.go:2")
}
