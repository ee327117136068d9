package record

import (
	"bytes"
	"encoding/json"
)

// maxDepth is above the nesting of any record that was stored as JSON.
const maxDepth = 16

// JSON reads the rest of the record as JSON, which version 1 of several services is. It refuses text
// whose arrays hold more than limit items together, since a few bytes of it can stand for a large struct.
func (r *Reader) JSON(into any, limit int) {
	text := r.Data[r.Pos:]
	r.Pos = len(r.Data)
	if !itemsWithin(text, limit) || json.Unmarshal(text, into) != nil {
		r.Fail(ErrDamaged)
	}
}

// itemsWithin reports whether text begins with a value whose arrays hold at most limit items.
func itemsWithin(text []byte, limit int) bool {
	tokens := json.NewDecoder(bytes.NewReader(text))
	var inArray []bool // for each open bracket
	for limit >= 0 && len(inArray) <= maxDepth {
		token, err := tokens.Token()
		if err != nil {
			return false
		}
		if token == json.Delim(']') || token == json.Delim('}') {
			inArray = inArray[:len(inArray)-1]
		} else if len(inArray) > 0 && inArray[len(inArray)-1] {
			limit--
		}
		if token == json.Delim('[') || token == json.Delim('{') {
			inArray = append(inArray, token == json.Delim('['))
		}
		if len(inArray) == 0 {
			return true
		}
	}
	return false
}
