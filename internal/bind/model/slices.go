package model

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// C has no type for a pointer to several values, so these rules go by the names of parameters.
var (
	lengthWords  = []string{"len", "length", "size", "sz", "bytes", "nbytes", "buflen", "bufsize", "bufsiz", "cap", "capacity"}
	countWords   = []string{"n", "count", "cnt", "num", "nmemb", "nitems", "argc"}
	neutralWords = []string{"max", "n", "num", "buf", "buffer", "data", "str", "string", "text", "in", "input", "array"}
	resultWords  = []string{"out", "result", "res", "ret"}
	cookieWords  = []string{"user", "userdata", "ctx", "context", "opaque", "arg", "ud", "cookie", "handle", "self"}
	wordPattern  = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
)

func wordsOf(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(wordPattern.FindAllString(name, -1), " ")))
}

func hasWord(name string, words []string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(words, word) })
}

// pointer is a parameter that may turn out to be a slice.
type pointer struct {
	*Value
	target          bare
	single, several bool // by the hints
}

func (p *pointer) isText() bool { return p.target.isChar() && p.target.isConst }

// canBeSlice reports whether the host can copy what the pointer points to.
func (p *pointer) canBeSlice() bool {
	return p != nil && !p.single && (p.Passing == Pointer || p.target.isChar() || p.target.isVoid() && (p.several || !hasWord(p.Name, cookieWords)))
}

// measures reports whether a parameter looks like the number of values that p points to.
func (p *pointer) measures(v *Value) bool {
	switch {
	case v.Passing != Direct || v.Type.Kind != Integer:
		return false
	case v.Name == "":
		return v.isSize || p.several
	case p.isText(): // repeat(const char *text, int count) is no slice
		return hasWord(v.Name, lengthWords) && p.isNamedIn(v.Name) || v.isSize && v.Name == "n"
	case p.Type.Kind == Struct: // nor is resize(struct image *, int size)
		return hasWord(v.Name, countWords) || (v.isSize || hasWord(v.Name, []string{"len", "length"})) && hasWord(v.Name, lengthWords) && p.isNamedIn(v.Name)
	}
	return hasWord(v.Name, countWords) || hasWord(v.Name, lengthWords)
}

// isNamedIn reports whether a length's name speaks of nothing but the pointer, unlike that in init(const char *version, int stream_size).
func (p *pointer) isNamedIn(length string) bool {
	own := wordsOf(p.Name + "_" + p.Type.Name)
	return !slices.ContainsFunc(wordsOf(length), func(word string) bool {
		return !slices.Contains(lengthWords, word) && !slices.Contains(neutralWords, word) &&
			!slices.ContainsFunc(own, func(other string) bool { return strings.HasPrefix(word, other) || strings.HasPrefix(other, word) })
	})
}

// findSlices pairs pointers with their lengths.
func (r *reader) findSlices(s *Signature, declared []entry, source []written, at site) {
	pointers := make([]*pointer, len(s.Params))
	for i, v := range s.Params {
		if name := at.name + "." + cmp.Or(v.Name, strconv.Itoa(i+1)); v.isPointer {
			pointers[i] = &pointer{v, strip(declared[i].Type()).target(), r.hints.match(r.hints.Single, name), r.hints.match(r.hints.Array, name)}
			if source[i].isArray && !pointers[i].isText() {
				pointers[i].several, v.Count = true, source[i].count
			}
			v.elementSpelling = spell(bare{entry: pointers[i].target.entry, aliases: pointers[i].target.aliases}, 0)
		}
	}
	// A length follows its pointer more often than it comes before.
	for _, direction := range []int{1, -1} {
		for i, p := range pointers {
			if next := i + direction; p.canBeSlice() && p.Length == nil && p.Count == 0 && next >= 0 && next < len(pointers) && p.measures(s.Params[next]) &&
				(direction > 0 || !hasWord(p.Name, resultWords)) {
				pair(s, pointers, i, direction)
			}
		}
	}
	for _, p := range pointers {
		if p == nil {
			continue
		}
		// The guest's own slices need a length, since the host could not tell where they end.
		isArray := p.several || p.target.isChar() && p.Mutable || p.Passing == Pointer && (p.Type.IsByte() || !p.Mutable && p.Type.Kind < Enum)
		if p.canBeSlice() && p.Length == nil && isArray && (!at.incoming || p.Count > 0) {
			p.becomeSlice(nil)
		}
		p.Mutable = p.Mutable && p.Passing != Direct
	}
}

// pair gives a length to the pointer beside it, and to those of the same type beyond, as in add(float *sum, const float *a, int n).
func pair(s *Signature, pointers []*pointer, first, direction int) {
	p, length := pointers[first], s.Params[first+direction]
	if beyond := first + 2*direction; p.target.isVoid() && !p.several && beyond >= 0 && beyond < len(pointers) && p.measures(s.Params[beyond]) {
		return // as in qsort, neither is the number of bytes
	}
	length.Passing = Length
	p.becomeSlice(length)
	for i := first - direction; i >= 0 && i < len(pointers); i -= direction {
		other := pointers[i]
		if !other.canBeSlice() || other.Length != nil || other.Count > 0 || other.elementSpelling != p.elementSpelling || other.target.isChar() || other.target.isVoid() {
			break
		}
		other.becomeSlice(length)
	}
}

func (p *pointer) becomeSlice(length *Value) {
	if p.target.isVoid() || p.target.isChar() {
		p.Type = byteType
	}
	p.Passing, p.Length, p.IsString, p.Nullable = Slice, length, p.isText() && !p.several, false
}
