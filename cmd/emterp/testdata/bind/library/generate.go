// Package library is the bindings of library.c.
package library

//go:generate emterp bind --lang go --owned shout ../guest/library.c
