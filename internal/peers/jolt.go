package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// buildJolt compiles jolt/pack.cpp against conda-forge's build of Jolt, which it fetches the first time.
func buildJolt() (program string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "racekit", "jolt-5.5.0")
	lib, program := filepath.Join(prefix, "lib"), filepath.Join(prefix, "pack")
	if _, missing := os.Stat(lib); missing != nil {
		if err := run("micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "jolt-physics=5.5.0"); err != nil {
			return "", err
		}
	}
	args := []string{"-O3", "-std=c++17", "-pthread", "-DNDEBUG", "-mavx2", "-mbmi", "-mpopcnt", "-mlzcnt", "-mf16c"}
	// Jolt's headers must be given the options that its library was built with.
	for _, option := range []string{
		"SHARED_LIBRARY", "CROSS_PLATFORM_DETERMINISTIC", "OBJECT_STREAM", "USE_AVX2", "USE_AVX", "USE_SSE4_1", "USE_SSE4_2", "USE_LZCNT", "USE_TZCNT", "USE_F16C",
	} {
		args = append(args, "-DJPH_"+option)
	}
	args = append(args, fmt.Sprint("-DCARS=", cars), fmt.Sprint("-DWARM_UP=", warmUp), fmt.Sprint("-DSTEPS=", steps))
	return program, run("g++", append(args, "-I"+filepath.Join(prefix, "include"), "jolt/pack.cpp", "-L"+lib, "-lJolt", "-Wl,-rpath,"+lib, "-o", program)...)
}

func run(name string, args ...string) error {
	if output, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("building the scene for Jolt (-jolt=false skips it): %s: %w\n%s", name, err, output)
	}
	return nil
}
