package parse

import "strings"

type tokenKind byte

const (
	endOfText   tokenKind = iota
	word                  // a keyword, a type or a number
	label                 // a block's or a field's name, with its colon
	name                  // after one of @ % $ ! #
	quoted                // a string
	punctuation           // one byte
	unclosed              // a string or a comment without its end
)

type token struct {
	kind tokenKind
	text string
	line int
}

type lexer struct {
	text      string
	pos, line int
}

var isWordByte = func() (table [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$-+" {
		table[c] = true
	}
	return table
}()

func (l *lexer) more() bool { return l.pos < len(l.text) }

func (l *lexer) at(c byte) bool { return l.more() && l.text[l.pos] == c }

// skipPast moves past the next end, and reports whether there is one.
func (l *lexer) skipPast(end string) bool {
	before, _, found := strings.Cut(l.text[l.pos:], end)
	if !found {
		l.pos = len(l.text)
		return false
	}
	l.pos += len(before) + len(end)
	l.line += strings.Count(l.text[l.pos-len(before)-len(end):l.pos], "\n")
	return true
}

func (l *lexer) next() token {
	for l.more() {
		start, line, kind := l.pos, l.line, punctuation
		c := l.text[start]
		l.pos++
		switch {
		case c == '\n':
			l.line++
			continue
		case c == ' ' || c == '\t' || c == '\r':
			continue
		case c == ';':
			l.skipPast("\n")
			continue
		case c == '/' && l.at('*'):
			if l.skipPast("*/") {
				continue
			}
			kind = unclosed
		case c == '"':
			kind = l.closeString(quoted)
		case c == '@' || c == '%' || c == '$' || c == '!' || c == '#':
			kind = l.rest(name)
		case isWordByte[c]:
			kind = l.rest(word)
		}
		if kind != punctuation && kind != unclosed && l.at(':') {
			kind = label
			l.pos++
		}
		return token{kind, l.text[start:l.pos], line}
	}
	return token{line: l.line}
}

// peek returns the next token without moving.
func (l *lexer) peek() token {
	ahead := *l
	return ahead.next()
}

// rest reads what follows the first byte of a name or a word. In c"text" that is a string.
func (l *lexer) rest(kind tokenKind) tokenKind {
	if l.at('"') && (kind == name || l.text[l.pos-1] == 'c') {
		l.pos++
		if kind == word {
			kind = quoted
		}
		return l.closeString(kind)
	}
	for l.more() && isWordByte[l.text[l.pos]] {
		l.pos++
	}
	return kind
}

func (l *lexer) closeString(kind tokenKind) tokenKind {
	if !l.skipPast(`"`) {
		return unclosed
	}
	return kind
}
