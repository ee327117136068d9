// Package naming turns the names of C and C++ into those of a host's language.
package naming

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var wordPattern = regexp.MustCompile(`[\pL\pN]+`)

// Upper joins the words of a name with a capital on each: max_len and MAX_LEN give MaxLen, and toUTF8 gives ToUTF8.
func Upper(name string) string {
	var joined strings.Builder
	shouts := name == strings.ToUpper(name)
	for _, word := range wordPattern.FindAllString(name, -1) {
		if shouts {
			word = strings.ToLower(word)
		}
		letters := []rune(word)
		joined.WriteString(string(unicode.ToUpper(letters[0])) + string(letters[1:]))
	}
	if first := []rune(joined.String()); len(first) == 0 || !unicode.IsUpper(first[0]) {
		return "X" + joined.String()
	}
	return joined.String()
}

// Lower is Upper with a small first letter.
func Lower(name string) string {
	letters := []rune(Upper(name))
	return string(unicode.ToLower(letters[0])) + string(letters[1:])
}

// Plain keeps a name as it is, apart from what no identifier can hold: pair<int, int> gives pair_int_int.
func Plain(name string) string {
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "_")
	if name == "" || unicode.IsDigit([]rune(name)[0]) {
		return "_" + name
	}
	return name
}

// Scope holds the names that are taken in one place.
type Scope map[string]bool

// NewScope reserves the words of its arguments.
func NewScope(reserved ...string) Scope {
	s := Scope{}
	for _, name := range strings.Fields(strings.Join(reserved, " ")) {
		s[name] = true
	}
	return s
}

// Take returns the name if it is free, and else the name with the lowest number from 2 on that makes it so.
func (s Scope) Take(name string) string {
	taken := name
	for n := 2; s[taken]; n++ {
		taken = name + strconv.Itoa(n)
	}
	s[taken] = true
	return taken
}
