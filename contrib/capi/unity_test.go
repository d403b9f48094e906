package capi_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The folders of the two Unity packages.
const (
	nativePackage = "csharp"
	thinPackage   = "../csharp"
)

func readText(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// Unity cannot write to a package from git, so it ignores any file or folder there that has no .meta file.
func TestEveryUnityAssetHasAMetaFile(t *testing.T) {
	guid, owners := regexp.MustCompile(`(?m)^guid: ([0-9a-f]{32})\r?$`), map[string]string{}
	for _, root := range []string{nativePackage, thinPackage} {
		require.NoError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			hidden := strings.HasSuffix(path, "~") || strings.HasSuffix(filepath.Dir(path), "~")
			if err != nil || path == root || hidden {
				return err
			}
			asset, isMeta := strings.CutSuffix(path, ".meta")
			if !isMeta {
				assert.FileExists(t, path+".meta", "copy that of a file of the same kind, and give it a new random guid")
				return nil
			}
			found := guid.FindStringSubmatch(readText(t, path))
			require.NotNil(t, found, "%s has no guid", path)
			assert.Empty(t, owners[found[1]], "%s has another's guid", path)
			owners[found[1]] = path
			_, err = os.Stat(asset)
			return err
		}))
	}
}

func TestTheUnityPackagesHaveWhatTheirManifestsSay(t *testing.T) {
	type manifest struct {
		Name, Version string
		Samples       []struct{ Path string }
	}
	var npm manifest
	require.NoError(t, json.Unmarshal([]byte(readText(t, "../js/package.json")), &npm))
	for root, assembly := range map[string]string{nativePackage: "Racekit.Native.asmdef", thinPackage: "Runtime/Racekit.Thin.asmdef"} {
		var unity manifest
		require.NoError(t, json.Unmarshal([]byte(readText(t, filepath.Join(root, "package.json"))), &unity))
		assert.Regexp(t, `^com\.racekit\.[a-z]+$`, unity.Name)
		assert.Equal(t, npm.Version, unity.Version, "every client has the release's version")
		for _, sample := range unity.Samples {
			assert.DirExists(t, filepath.Join(root, sample.Path))
		}
		assert.Equal(t, readText(t, "../../LICENSE"), readText(t, filepath.Join(root, "LICENSE.md")))

		var definition struct{ Name string }
		require.NoError(t, json.Unmarshal([]byte(readText(t, filepath.Join(root, assembly))), &definition))
		assert.Equal(t, filepath.Base(assembly), definition.Name+".asmdef")
	}
}

// A console forbids code that is made as the game runs, and a web export has no threads or sockets.
func TestTheThinClientNeedsOnlyWhatEveryPlatformHas(t *testing.T) {
	sources, err := filepath.Glob(thinPackage + "/Runtime/*.cs")
	require.NoError(t, err)
	require.NotEmpty(t, sources)
	for _, path := range sources {
		code := regexp.MustCompile(`//.*`).ReplaceAllString(readText(t, path), "")
		assert.NotRegexp(t, `\b(Reflection|Linq|InteropServices|Activator|GetType|typeof|dynamic|unsafe)\b`, code, path)
		if filepath.Base(path) != "DefaultSocket.cs" {
			assert.NotRegexp(t, `\b(Threading|System\.Net|async|lock)\b`, code, path)
		}
	}
}
