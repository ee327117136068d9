// Package unwind adds the code with which a hot function saves its live values where it stops.
// Package asyncify shares its way of moving operands to locals.
package unwind
