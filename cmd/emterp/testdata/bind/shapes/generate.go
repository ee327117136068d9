// Package shapes is the bindings of shapes.cpp.
package shapes

//go:generate emterp bind --lang go ../guest/shapes.cpp
