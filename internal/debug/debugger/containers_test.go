package debugger_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/emterp/emterp/emterp"
	"github.com/emterp/emterp/internal/tools/testkit"
)

// forEachLibcxx runs a test with the library that emterp chooses, and with the toolchain's own.
func forEachLibcxx(t *testing.T, test func(t *testing.T)) {
	t.Run("chosen", test)
	t.Run("installed", func(t *testing.T) {
		t.Setenv("EMTERP_LIBCXX", "none")
		test(t)
	})
}

func (s session) evaluate(expression string) emterp.Variable {
	s.t.Helper()
	v, err := s.Evaluate(0, expression)
	require.NoError(s.t, err, expression)
	return v
}

func (s session) printWithoutAddresses(expression string) string {
	s.t.Helper()
	return address.ReplaceAllString(s.print(expression), "ADDRESS")
}

func TestTheLibrarysClasses(t *testing.T) {
	forEachLibcxx(t, func(t *testing.T) {
		p := build(t, filepath.Join("testdata", "containers.cpp"), "-std=c++17")
		s := debug(t, p, emterp.Config{}, emterp.DebugOptions{})
		look := s.breakAt("look", "")
		s.move(emterp.Continue)
		require.NoError(t, s.Delete(look.ID))
		locals, err := s.Locals(1)
		require.NoError(t, err)
		assert.Equal(t, []string{"each", "brief"}, []string{locals[0].Name, locals[1].Name}, "the loop's own variables are hidden")
		s.move(emterp.Finish)

		checkPrinting(t, s)
		checkExpressions(t, s)
		checkChildren(t, s)
		checkStops(t, s)
		checkDamage(t, s)
	})
}

func checkPrinting(t *testing.T, s session) {
	const circle = `(art::Circle) {<Shape> = {_vptr$Shape = ADDRESS, id = 1}, <Named> = {_vptr$Named = ADDRESS, name = ADDRESS "disc"}, radius = 5}`
	for name, want := range map[string]string{
		"brief":   `"atrium"`,
		"lengthy": `"a string that is too long to lie inline"`,
		"blank":   `""`,
		"wide":    `L"wïde"`,
		"utf16":   `u"sixteen"`,
		"view":    `"string"`,
		"doors":   "std::vector of length 3, capacity 3 = {4, 8, 15}",
		"none":    "std::vector of length 0, capacity 0",
		"many":    "std::vector of length 100000, capacity 100000 = {0 <repeats 99999 times>, 7}",
		"bits":    "std::vector<bool> of length 3, capacity 32 = {true, false, true}",
		"words":   `std::vector of length 2, capacity 2 = {"one", "two"}`,
		"triple":  "std::array with 3 elements = {1, 2, 3}",
		"chain":   "std::list with 3 elements = {1, 2, 3}",
		"forward": "std::forward_list with 2 elements = {1.5, 2.5}",
		"ages":    `std::map with 2 elements = {["ann"] = 31, ["bob"] = 42}`,
		"twice":   "std::multimap with 2 elements = {[1] = 0.5, [1] = 1.5}",
		"aligned": "std::map with 1 element = {[1] = {letter = 97 'a'}}",
		"primes":  "std::set with 4 elements = {2, 3, 5, 7}",
		"letters": "std::multiset with 3 elements = {97 'a', 98 'b', 98 'b'}",
		"names":   `std::unordered_map with 1 element = {[3] = "three"}`,
		"seen":    "std::unordered_set with 1 element = {9}",
		"couple":  `{first = 1, second = "x"}`,
		"mixed":   "std::tuple = {1, 99 'c', 2.5}",
		"pile":    "std::stack with 1 element = {6}",
		"best":    "std::priority_queue with 1 element = {2}",
		"owned":   "std::unique_ptr<Point> ADDRESS -> {x = 1, y = 2}",
		"unowned": "std::unique_ptr<Point> 0x0",
		"shared":  "std::shared_ptr<Point> (use count 2, weak count 1) ADDRESS -> {x = 3, y = 4}",
		"expired": "std::weak_ptr<Point> (expired, weak count 1) 0x0",
		"some":    "std::optional = 5",
		"nothing": "std::optional [no contained value]",
		"either":  `std::variant [index 1] = "right"`,
		"door":    "iterator ADDRESS -> 8",
		"age":     `iterator ADDRESS -> {first = "ann", second = 31}`,
		"named":   "(Named *) ADDRESS <art::Circle>",
		"*named":  circle,
		"shape":   "std::unique_ptr<Shape> ADDRESS -> " + circle,
	} {
		assert.Equal(t, want, s.printWithoutAddresses(name), name)
	}
	assert.Regexp(t, `^std::deque with 1500 elements = \{1499, 1498, .*, 1300\.\.\.\}$`, s.print("both"))
	assert.Equal(t, "std::map<std::string, int>", s.evaluate("ages").Type)
}

func checkExpressions(t *testing.T, s session) {
	for expression, want := range map[string]string{
		"doors[1]": "8", "doors.size()": "3", "doors.empty()": "false", "none.empty()": "true", "doors.at(2) + doors.front()": "19",
		"doors[doors.size() - 1]": "15", "pointer->size()": "3", "reference[0]": "4", "many[99998]@2": "{0, 7}", "bits[2]": "true",
		"brief.length()": "6", "lengthy[2]": "115 's'", "words[1][0]": "116 't'", "triple.back()": "3", "both[1499]": "0", "pile.top()": "6",
		`brief == "atrium"`: "1", `"atrium" != brief`: "0", "words[0] < words[1]": "1", "brief == named->name": "0", `wide == "wïde"`: "1",
		`ages["bob"]`: "42", "ages[age->first]": "31", "names[3]": `"three"`, "twice.count(1)": "2", "primes.contains(4)": "false",
		"crowd.count(1499)": "1", "*owned": "{x = 1, y = 2}", "shared->y": "4", "!unowned && owned": "1", "shared == again": "1",
		"owned.get()->x": "1", "*some": "5", "some.value()": "5", "!nothing": "1", "nothing.has_value()": "false",
		"door[1]": "15", "*link": "1", "*prime": "2", "*middle": "799", "*onward": "1.5", "name->second.size()": "5",
		"shape->radius": "5", "named->id": "1", "sizeof(*named)": "8",
	} {
		assert.Equal(t, want, s.print(expression), expression)
	}
	for expression, want := range map[string]string{
		"doors[3]": "no element 3: the size is 3", "doors[-1]": "no element -1", `ages["eve"]`: `no key "eve"`, "ages[1]": "not a string",
		"none.back()": "is empty", "*nothing": "has no value", "unowned->x": "address 0x0", "doors.clear()": "cannot call",
		"circle.area()": "cannot call", "&doors.size()": "no address", "brief + brief": "only be compared", "link + 1": "not a number",
		"some == 5": "not a number", "doors.at(": "ends too soon",
	} {
		_, err := s.Evaluate(0, expression)
		assert.ErrorContains(t, err, want, expression)
	}
}

func checkChildren(t *testing.T, s session) {
	for expression, want := range map[string][]any{
		"many": {100000, true, "[99999]", "7"}, "crowd": {1500, true, "[1499]", "1499"}, "ages": {2, true, `["bob"]`, "42"},
		"pointer": {3, true, "[2]", "15"}, "owned": {2, false, "y", "2"}, "shape": {3, false, "radius", "5"}, "some": {1, false, "value", "5"},
	} {
		v := s.evaluate(expression)
		last := v.Child(v.Len() - 1)
		assert.Equal(t, want, []any{v.Len(), v.IsArray(), last.Name, last.String()}, expression)
	}
	for _, leaf := range []string{"brief", "none", "unowned", "nothing"} {
		assert.Zero(t, s.evaluate(leaf).Len(), leaf)
	}
	assert.Equal(t, 2, s.evaluate("shape").Child(0).Len(), "a base does not open as the whole object again")
	twice := s.evaluate("twice")
	assert.NotEqual(t, twice.Child(0).ID, twice.Child(1).ID)
}

func checkStops(t *testing.T, s session) {
	element := s.watch("doors[1]", `brief == "atrium" && doors.size() == 3`)
	stop := s.move(emterp.Continue)
	assert.Equal(t, []string{"8", "16"}, []string{stop.Old, stop.New})
	require.NoError(t, s.Delete(element.ID))

	size := s.watch("doors.size()", "")
	for stop.New != "4" {
		stop = s.move(emterp.Continue)
		require.Equal(t, emterp.StopWatchpoint, stop.Reason)
		require.Contains(t, []string{"0", "4"}, stop.New, "a vector empties its old storage as it grows")
	}
	require.NoError(t, s.Delete(size.ID))
}

func checkDamage(t *testing.T, s session) {
	s.breakAt("damaged", "")
	s.move(emterp.Continue)
	all := s.evaluate("*all")
	require.Equal(t, 13, all.Len())
	for i := range all.Len() {
		assert.Regexp(t, `^std::\w+ <uninitialised or damaged>$`, all.Child(i).String(), all.Child(i).Name)
	}
	for _, expression := range []string{"all->words.size()", "all->words[0]", "*all->shape", "all->shared->x", `all->text == ""`} {
		_, err := s.Evaluate(0, expression)
		assert.ErrorContains(t, err, "uninitialised or damaged", expression)
	}
	for range 100 {
		s.move(emterp.Continue)
		all := s.evaluate("*all")
		assert.Less(t, len(all.String()), 1<<20)
		for i := range all.Len() {
			if v := all.Child(i); v.Len() > 0 {
				assert.NotEmpty(t, v.Child(v.Len()-1).String())
			}
		}
	}
}

// The answers are gdb's, with its printers for the library.
func TestTheLocalsOfAFunctionThatReturnsAString(t *testing.T) {
	forEachLibcxx(t, func(t *testing.T) {
		s := debug(t, build(t, filepath.Join("testdata", "label.cpp")), emterp.Config{}, emterp.DebugOptions{Check: true})
		s.breakAt("8", "doors[1] == 8 && !room.empty()")
		s.move(emterp.Continue)
		for name, want := range map[string]string{
			"floor": "9", "wing": `ADDRESS "west"`, "room": `"atrium"`, "doors": "std::vector of length 3, capacity 3 = {4, 8, 15}",
		} {
			assert.Equal(t, want, s.printWithoutAddresses(name))
		}
		assert.Equal(t, `"atrium/west/17"`, s.move(emterp.Finish).Returned)
	})
}

// Clang describes a class only where it emits a constructor, and here the library makes every string.
func TestAStringThatIsOnlyDeclared(t *testing.T) {
	source := testkit.File(t, "main.cpp", `#include <string>
int main() {
  std::string both[] = {std::to_string(12), std::to_string(123456789012345)};
  return 0;
}`)
	forEachLibcxx(t, func(t *testing.T) {
		s := debug(t, build(t, source), emterp.Config{}, emterp.DebugOptions{})
		s.breakAt("4", "")
		s.move(emterp.Continue)
		assert.Equal(t, `{"12", "123456789012345"}`, s.print("both"))
	})
}

// FuzzClasses evaluates expressions on the library's classes, and lists their children.
func FuzzClasses(f *testing.F) {
	for _, seed := range []string{`brief == "atrium"`, "lengthy[2] + view.size()", "&wide", "*(art::Circle *)&brief", "(std::string *)8"} {
		f.Add(seed)
	}
	s := debug(f, build(f, filepath.Join("testdata", "containers.cpp"), "-std=c++17"), emterp.Config{}, emterp.DebugOptions{})
	s.breakAt("look", "")
	s.move(emterp.Continue)
	s.move(emterp.Finish)
	locals, err := s.Locals(0)
	require.NoError(f, err)
	for _, local := range locals {
		f.Add(local.Name + "[1]")
	}
	f.Fuzz(func(t *testing.T, expression string) {
		v, err := s.Evaluate(0, expression)
		if err != nil {
			return
		}
		assert.NotEmpty(t, v.Print(0))
		if v.Len() > 0 {
			assert.NotEmpty(t, v.Child(v.Len()-1).Print('x'))
		}
	})
}
