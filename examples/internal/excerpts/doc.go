// Package excerpts compiles those Go blocks of the manual that are not taken from an example.
// Each file has the blocks of the page in docs that it is named for, and nothing runs them.
// A function's parameters are the variables that its block takes as given.
package excerpts

// use stands for what a program would go on to do with some values.
func use(...any) {}
