package main

import (
	"syscall"
	"time"
)

// cpuTime returns what this process has used, in the kernel too.
func cpuTime() time.Duration {
	var created, ended, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess()
	_ = syscall.GetProcessTimes(self, &created, &ended, &kernel, &user) // fails only for a bad handle
	length := func(t syscall.Filetime) time.Duration {
		return 100 * time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime))
	}
	return length(kernel) + length(user)
}
