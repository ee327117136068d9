package llvm

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// operands are two integers of w bits, read as unsigned and as signed. n is below w.
type operands struct {
	w       int
	n       uint
	u, s    [2]*big.Int
	modulus *big.Int
}

func num() *big.Int { return new(big.Int) }

func truth(b bool) *big.Int {
	if b {
		return big.NewInt(1)
	}
	return num()
}

func (o operands) clamp(x *big.Int, signed bool) *big.Int {
	low := num()
	if signed {
		low.Neg(low.Rsh(o.modulus, 1))
	}
	high := num().Add(low, num().Sub(o.modulus, big.NewInt(1)))
	return slices.MinFunc([]*big.Int{high, slices.MaxFunc([]*big.Int{low, x}, (*big.Int).Cmp)}, (*big.Int).Cmp)
}

func (o operands) reversed(unit int) *big.Int {
	r := num()
	for i := range o.w {
		r.SetBit(r, o.w-unit-i/unit*unit+i%unit, o.u[0].Bit(i))
	}
	return r
}

func (o operands) joined() *big.Int { return num().Or(num().Lsh(o.u[0], uint(o.w)), o.u[1]) }

// integerCase computes %r of type T from %a, %b and %n. want returns nil where the result is undefined.
type integerCase struct {
	text string
	want func(o operands) *big.Int
}

func integerCases(w int) []integerCase {
	cases := []integerCase{
		{"%r = shl T %a, %n", func(o operands) *big.Int { return num().Lsh(o.u[0], o.n) }},
		{"%r = lshr T %a, %n", func(o operands) *big.Int { return num().Rsh(o.u[0], o.n) }},
		{"%r = ashr T %a, %n", func(o operands) *big.Int { return num().Rsh(o.s[0], o.n) }},
		{"%r = call T @llvm.fshl.T(T %a, T %b, T %n)", func(o operands) *big.Int { return num().Rsh(o.joined(), uint(w)-o.n) }},
		{"%r = call T @llvm.fshr.T(T %a, T %b, T %n)", func(o operands) *big.Int { return num().Rsh(o.joined(), o.n) }},
		{"%r = call T @llvm.abs.T(T %a, i1 false)", func(o operands) *big.Int { return num().Abs(o.s[0]) }},
		{"%r = call T @llvm.bitreverse.T(T %a)", func(o operands) *big.Int { return o.reversed(1) }},
		{"%r = call T @llvm.ctlz.T(T %a, i1 false)", func(o operands) *big.Int { return big.NewInt(int64(w - o.u[0].BitLen())) }},
		{"%r = call T @llvm.cttz.T(T %a, i1 false)", func(o operands) *big.Int {
			return big.NewInt(int64(num().Or(o.u[0], o.modulus).TrailingZeroBits()))
		}},
		{"%r = call T @llvm.ctpop.T(T %a)", func(o operands) *big.Int { return big.NewInt(int64(strings.Count(o.u[0].Text(2), "1"))) }},
		{"store T %a, ptr @cell\n%r = load T, ptr @cell", func(o operands) *big.Int { return o.u[0] }},
		{"%c = icmp eq T %a, %b\n%r = select i1 %c, T 1, T 0", func(o operands) *big.Int { return truth(o.u[0].Cmp(o.u[1]) == 0) }},
		{"switch T %a, label %x [T 0, label %y]\ny:\nbr label %x\nx:\n%r = phi T [%b, %entry], [-1, %y]", func(o operands) *big.Int {
			return []*big.Int{big.NewInt(-1), o.u[1]}[o.u[0].Sign()]
		}},
	}
	add := func(text string, want func(o operands) *big.Int) { cases = append(cases, integerCase{text, want}) }
	if w%16 == 0 {
		add("%r = call T @llvm.bswap.T(T %a)", func(o operands) *big.Int { return o.reversed(8) })
	}
	for _, n := range []uint{0, uint(w / 2), uint(w - 1)} {
		add(fmt.Sprint("%r = shl T %a, ", n), func(o operands) *big.Int { return num().Lsh(o.u[0], n) })
		add(fmt.Sprint("%r = ashr T %a, ", n), func(o operands) *big.Int { return num().Rsh(o.s[0], n) })
	}
	type operation = func(z, x, y *big.Int) *big.Int
	arithmetic := map[string]operation{"add": (*big.Int).Add, "sub": (*big.Int).Sub, "mul": (*big.Int).Mul}
	for name, f := range map[string]operation{"and": (*big.Int).And, "or": (*big.Int).Or, "xor": (*big.Int).Xor} {
		add("%r = "+name+" T %a, %b", func(o operands) *big.Int { return f(num(), o.u[0], o.u[1]) })
	}
	for _, sign := range []string{"s", "u"} {
		signed := sign == "s"
		both := func(text string, want func(o operands, x, y *big.Int) *big.Int) {
			add(strings.ReplaceAll(text, "?", sign), func(o operands) *big.Int {
				if signed {
					return want(o, o.s[0], o.s[1])
				}
				return want(o, o.u[0], o.u[1])
			})
		}
		for name, f := range arithmetic {
			both("%r = "+name+" T %a, %b", func(_ operands, x, y *big.Int) *big.Int { return f(num(), x, y) })
			both("%p = call {T, i1} @llvm.?"+name+".with.overflow.T(T %a, T %b)\n%c = extractvalue {T, i1} %p, 1\n%r = select i1 %c, T 1, T 0",
				func(o operands, x, y *big.Int) *big.Int {
					return truth(o.clamp(f(num(), x, y), signed).Cmp(f(num(), x, y)) != 0)
				})
			if name != "mul" {
				both("%r = call T @llvm.?"+name+".sat.T(T %a, T %b)", func(o operands, x, y *big.Int) *big.Int { return o.clamp(f(num(), x, y), signed) })
			}
		}
		for name, f := range map[string]operation{"div": (*big.Int).Quo, "rem": (*big.Int).Rem} {
			both("%r = ?"+name+" T %a, %b", func(o operands, x, y *big.Int) *big.Int {
				if y.Sign() == 0 || o.clamp(num().Quo(x, y), signed).Cmp(num().Quo(x, y)) != 0 {
					return nil
				}
				return f(num(), x, y)
			})
		}
		for name, holds := range map[string][]int{"lt": {-1}, "le": {-1, 0}, "gt": {1}, "ge": {0, 1}} {
			both("%c = icmp ?"+name+" T %a, %b\n%r = select i1 %c, T 1, T 0", func(_ operands, x, y *big.Int) *big.Int {
				return truth(slices.Contains(holds, x.Cmp(y)))
			})
		}
		both("%r = call T @llvm.?max.T(T %a, T %b)", func(_ operands, x, y *big.Int) *big.Int { return slices.MaxFunc([]*big.Int{x, y}, (*big.Int).Cmp) })
		for float, precision := range map[string]uint{"float": 24, "double": 53} {
			both("%f = ?itofp T %a to "+float+"\n%r = fpto?i "+float+" %f to T", func(o operands, x, _ *big.Int) *big.Int {
				if rounded, _ := new(big.Float).SetPrec(precision).SetInt(x).Int(nil); o.clamp(rounded, signed).Cmp(rounded) == 0 {
					return rounded
				}
				return nil
			})
		}
	}
	slices.SortStableFunc(cases, func(a, b integerCase) int { return strings.Compare(a.text, b.text) })
	return cases
}

// integerModule truncates wider operands, so that their upper bits are dirty.
func integerModule(w int, cases []integerCase) string {
	text := "@cell = global i128 0\n@out = global i256 0\ndefine ptr @result() {\nret ptr @out\n}\n"
	declared := map[string]bool{}
	for i, c := range cases {
		if _, rest, ok := strings.Cut(c.text, "call "); ok {
			header, _, _ := strings.Cut(rest, "\n")
			if header = strings.NewReplacer(" %a", "", " %b", "", " %n", "", " false", "").Replace(header); !declared[header] {
				text, declared[header] = text+"declare "+header+"\n", true
			}
		}
		text += fmt.Sprintf("define void @f%d(i192 %%A, i192 %%B, i192 %%N) {\nentry:\n%%a = trunc i192 %%A to T\n%%b = trunc i192 %%B to T\n"+
			"%%n = trunc i192 %%N to T\n%s\n%%R = sext T %%r to i256\nstore i256 %%R, ptr @out\nret void\n}\n", i, c.text)
	}
	return strings.ReplaceAll(text, "T", fmt.Sprint("i", w))
}

func randomInteger(random *rand.Rand, w int) *big.Int {
	x := num().SetUint64(random.Uint64())
	x.Or(x.Lsh(x, 64), num().SetUint64(random.Uint64()))
	switch random.IntN(5) {
	case 0:
		x.Rsh(x, random.UintN(128))
	case 1:
		x.Neg(x.Rsh(x, random.UintN(128)))
	case 2:
		x.Add(x.Lsh(big.NewInt(1), []uint{uint(w), uint(w - 1), 64, random.UintN(uint(w))}[random.IntN(4)]), big.NewInt(random.Int64N(3)-1))
	}
	return x
}

func TestIntegersOfEveryWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, w := range []int{1, 2, 5, 7, 8, 13, 16, 24, 31, 32, 33, 48, 56, 63, 64, 65, 72, 96, 100, 127, 128} {
		cases := integerCases(w)
		module, _ := finished(t, texts(integerModule(w, cases))...)
		instance := library(t, module)
		out := uint32(call(t, instance, "result"))
		o := operands{w: w, modulus: num().Lsh(big.NewInt(1), uint(w))}
		signed := func(x *big.Int) *big.Int {
			x = num().Mod(x, o.modulus)
			return x.Sub(x, num().Lsh(big.NewInt(int64(x.Bit(w-1))), uint(w)))
		}
		for range 60 {
			o.n = random.UintN(uint(w))
			for i := range o.u {
				o.u[i] = num().Mod(randomInteger(random, w), o.modulus)
				o.s[i] = signed(o.u[i])
			}
			var args []uint64
			for _, x := range []*big.Int{o.u[0], o.u[1], big.NewInt(int64(o.n))} {
				dirty := num().Or(x, num().Lsh(num().SetUint64(random.Uint64()), uint(w)))
				for limb := range uint(3) {
					args = append(args, num().Mod(num().Rsh(dirty, 64*limb), num().Lsh(big.NewInt(1), 64)).Uint64())
				}
			}
			for i, c := range cases {
				want := c.want(o)
				if want == nil {
					continue
				}
				call(t, instance, fmt.Sprint("f", i), args...)
				got, _ := instance.Memory().Read(out, 32)
				got = slices.Clone(got)
				slices.Reverse(got)
				want = num().Mod(signed(want), num().Lsh(big.NewInt(1), 256))
				require.Equal(t, want.Text(16), num().SetBytes(got).Text(16), "i%d a=%x b=%x n=%d\n%s", w, o.u[0], o.u[1], o.n, c.text)
			}
		}
	}
}
