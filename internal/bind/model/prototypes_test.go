package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNamesInPrototypes(t *testing.T) {
	for text, want := range map[string][]string{
		"EMTERP_IMPORT(f) int f(const char *text, size_t len);":                   {"text", "len"},
		"void f(int, unsigned long, struct point, const point, const char *);":    {"", "", "", "", ""},
		"void f(const int n, struct point p, float matrix[4][4], int x = 3);":     {"n", "p", "matrix", "x"},
		"typedef int (*f)(void *user, /* a, b */\r\n int (*next)(int a, int b));": {"user", "next"},
		"void f(const std::map<int, int> &table, std::pair<int, int>);":           {"table", ""},
		"void other(int a);\nvoid f(int b);":                                      nil,
		"void f(int a":                                                            nil,
	} {
		var names []string
		for _, p := range readPrototype(text, "f") {
			names = append(names, p.name)
		}
		assert.Equal(t, want, names, text)
	}
}

func TestArraysInPrototypes(t *testing.T) {
	assert.Equal(t, []written{{"a", true, 16}, {"b", true, 0}, {"c", true, 0}, {"d", true, 3}, {"e", false, 0}},
		readPrototype("void f(float a[0x10][2], int b[], int c[N + 1], int d[static 3], int (*e)[4]);", "f"))
}

func FuzzPrototypeNames(f *testing.F) {
	f.Add("int (*f)(void *user, int (*next)(int a), char name[8] = {})", "f")
	f.Fuzz(func(t *testing.T, text, function string) {
		for _, p := range readPrototype(text, function) {
			assert.Contains(t, text, p.name)
		}
	})
}
