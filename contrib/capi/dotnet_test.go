//go:build realtime && linux

package capi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The binding runs on .NET as it does in Godot, in an assembly that is loaded from memory.
// It needs the SDK of .NET 8 or later, and fails without it.
func TestDotNet(t *testing.T) {
	t.Parallel()
	sdk := findSDK(t)
	library := buildLibrary(t, "./testdata/studio")
	engine := filepath.Join(t.TempDir(), "Engine.dll")
	game := filepath.Join(filepath.Dir(library), "Game.dll")
	race := filepath.Join(filepath.Dir(library), "Race.dll")
	sdk.compile(t, engine, "testdata/dotnet/Engine.cs")
	sdk.compile(t, game, append(glob(t, "csharp/*.cs"), "testdata/dotnet/Game.cs")...)
	sdk.compile(t, race, append(glob(t, "csharp/*.cs"), "testdata/Race.cs")...)

	for order, preload := range map[string]string{"runtime first": "", "library first": library} {
		// With invariant globalization, .NET runs on a machine that has no ICU.
		dotnet := []string{"LD_PRELOAD=" + preload, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "dotnet", engine}
		for _, script := range []string{"collections", "exceptions", "children", "resolvers"} {
			t.Run(order+"/"+script, func(t *testing.T) {
				expectPass(t, "env", slices.Concat(dotnet, []string{game, script})...)
			})
		}
		t.Run(order+"/panic", func(t *testing.T) {
			t.Parallel()
			expectPass(t, "env", slices.Concat(dotnet, []string{race, serveHost(t), "hover"})...)
		})
	}
}

// sdk compiles without MSBuild, which takes several times as long.
type sdk struct {
	compiler   string
	packs      string
	references []string
	major      string
}

func findSDK(t *testing.T) sdk {
	oldest := find(t, `(?m)^((?:8|9|\d\d)\.\S+) \[(.*)\]`, run(t, "dotnet", "--list-sdks"))[0]
	version, folder := oldest[1], oldest[2]
	major := find(t, `^\d+`, version)[0][0]
	packs := filepath.Join(folder, "../packs")
	pack := glob(t, filepath.Join(packs, "Microsoft.NETCore.App.Ref", major+".*"))[0]
	return sdk{
		compiler:   filepath.Join(folder, version, "Roslyn/bincore/csc.dll"),
		packs:      packs,
		references: glob(t, filepath.Join(pack, "ref/*/*.dll")),
		major:      major,
	}
}

func (s sdk) compile(t *testing.T, program string, sources ...string) {
	command := []string{"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "dotnet", s.compiler}
	command = append(command, "-nologo", "-optimize", "-warnaserror", "-define:NET5_0_OR_GREATER", "-out:"+program)
	for _, reference := range s.references {
		command = append(command, "-reference:"+reference)
	}
	run(t, "env", append(command, sources...)...)

	config := fmt.Appendf(nil, `{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s.0.0"}}}`, s.major)
	require.NoError(t, os.WriteFile(strings.TrimSuffix(program, ".dll")+".runtimeconfig.json", config, 0o600))
}
