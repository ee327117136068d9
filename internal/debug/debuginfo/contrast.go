package debuginfo

import "strings"

// longValue is the length from which a change is hard to find in a value's text.
const longValue = 400

// Contrast cuts two long texts of one value down to the members from the first that differs to the last.
func Contrast(before, after string) (string, string) {
	const separator = ", "
	if len(before) < longValue || before == after {
		return before, after
	}
	a, b := strings.Split(before, separator), strings.Split(after, separator)
	head, tail, most := 0, 0, min(len(a), len(b))-1
	for head < most && a[head] == b[head] {
		head++
	}
	for head+tail < most && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	cut := func(members []string) string {
		text := strings.Join(members[head:len(members)-tail], separator)
		if head > 0 {
			text = "..." + text
		}
		if tail > 0 {
			text += "..."
		}
		return text
	}
	return cut(a), cut(b)
}
