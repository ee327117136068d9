package parse

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func isDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(c rune) bool { return c < '0' || c > '9' })
}

func isIntegerType(s string) bool { return len(s) < 8 && strings.HasPrefix(s, "i") && isDigits(s[1:]) }

// floatExtremes are the operations of atomicrmw that llir lacks, and the integer ones that stand for them.
var floatExtremes = map[string]string{
	"fmax": "max", "fmin": "min", "fmaximumnum": "max", "fminimumnum": "min", "fmaximum": "umax", "fminimum": "umin",
}

func (r *rewriter) word() error {
	text := r.token.text
	switch treatment := keywords[text]; {
	case treatment >= drop:
		r.dropComma()
		if treatment == dropWithArguments && r.ahead.text == "(" {
			r.skipGroup()
		}
		return nil
	case treatment == keepOperator && r.first != "":
		if r.opaque && r.first == "call" && r.outermost() {
			r.inCallee = true
			r.emit(`undef (i8* "` + Callee + `"`)
		}
		text = r.constantExpression()
	case treatment != refuse:
		text = r.keyword()
	case r.first == "atomicrmw" && floatExtremes[text] != "":
		text = floatExtremes[text]
	case text == "ptr":
		if r.first == "atomicrmw" && r.previous != "," && r.outermost() {
			r.emit("") // past any line break
			r.pointerAt = len(r.out)
		}
		text = "i8*"
	case text == "align":
		if r.first != "alloca" && r.first != "@" && !r.byval && r.peek().text != "byval" {
			r.dropComma()
			r.advance()
			return nil
		}
	case text == "splat":
		n, _ := strconv.Atoi(r.vectorSize)
		if n > maxSplat || slices.ContainsFunc(r.groups, func(g group) bool { return g.repeat > 0 }) {
			return fmt.Errorf("a splat is limited to %d numbers", maxSplat)
		}
		text, r.nextGroup = "", group{open: "<", close: ">", repeat: n}
	case isIntegerType(text):
	default:
		var ok bool
		if text, ok = r.number(text); !ok {
			return refusal(r.token.text)
		}
	}
	r.emit(text)
	return nil
}

func (r *rewriter) keyword() string {
	text := r.token.text
	if r.first == "" || r.first == "target" {
		r.first = text
	}
	switch text {
	case "float", "double", "fp128":
		r.floatType = text
	case "x":
		r.vectorSize = r.previous
	case "byval":
		r.byval = true
	case "inbounds":
		if r.nextGroup.open != "" {
			return ""
		}
	}
	return text
}

func (r *rewriter) constantExpression() string {
	text := r.token.text
	switch {
	case r.first == "getelementptr" && r.outermost() && isIntegerType(r.previous) && text != "ptrtoint":
		r.nextGroup.suffix = " to " + r.previous + ")"
		return "ptrtoint (" + r.previous + " " + text
	case text == "getelementptr" && r.opaque:
		r.nextGroup.open, r.nextGroup.firstComma, r.nextGroup.close = "({} {", "undef,", "} to i8*)"
		if r.first == "@" && r.previous == "," && r.outermost() { // an alias leaves out the type
			return "i8* bitcast"
		}
		return "bitcast"
	}
	return text
}

var otherNumber = regexp.MustCompile(`^([-+]?[0-9]+\.[0-9]*([eE][-+]?[0-9]{1,3})?|[us]0x[0-9A-Fa-f]+|0xL[0-9A-Fa-f]{32}|0x[0-9A-Fa-f]{1,16})$`)

func (r *rewriter) number(text string) (string, bool) {
	switch {
	case len(text) > maxLiteral:
		return "", false
	case isDigits(strings.TrimPrefix(text, "-")):
		return text, true
	case !otherNumber.MatchString(text):
		return "", false
	case strings.HasPrefix(text, "0xL"): // the low half comes first
		return "bitcast (i128 u0x" + text[19:] + text[3:19] + " to fp128)", true
	case strings.HasPrefix(text, "s0x"): // its highest set bit is the sign
		n, _ := new(big.Int).SetString(text[1:], 0)
		return n.Sub(n, new(big.Int).Lsh(big.NewInt(int64(n.Sign())), uint(n.BitLen()))).String(), true
	case !strings.HasPrefix(text, "0x"):
		return text, true
	case r.floatType != "float":
		return "bitcast (i64 u" + text + " to double)", true
	}
	// A float is written as the double of the same value. Converting a NaN in hardware could change it.
	double, _ := strconv.ParseUint(text[2:], 16, 64)
	single := math.Float32bits(float32(math.Float64frombits(double)))
	if math.IsNaN(math.Float64frombits(double)) {
		single = uint32(double>>32)&(1<<31) | 0xff<<23 | uint32(double>>29)&(1<<23-1)
	}
	return fmt.Sprintf("bitcast (i32 %d to float)", single), true
}
