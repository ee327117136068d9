// Package journey is the bindings of journey.cpp.
package journey

//go:generate emterp bind --lang go -g -O0 ../guest/journey.cpp
