// Uses the programs' bindings. The type checker reads it too.
// @ts-expect-error Node's types are not installed
import assert from "node:assert/strict";
import loadJourney from "./journey.mjs";
import loadLibrary, { color } from "./library.mjs";
import loadShapes, { Exception, Unit } from "./shapes.mjs";

let printed = "";
const library = await loadLibrary({
  virtualTime: true,
  stdout: (text) => (printed += text),
  imports: {
    async lookup(key, found, numbers) {
      assert.deepEqual([key, found?.name, numbers], ["kéy", "old", [1, 2, 3]]);
      if (found) found.big = 100n;
      numbers[2] = await Promise.resolve(30);
      return { x: 0.25, y: 0.5 };
    },
    title: (m) => "t".repeat(-m.value),
  },
});
const c = library.exports, heapBefore = c.heap_probe();

// Numbers and structs.
assert.equal(c.add(2, -3), -1);
assert.equal(c.mix(-1, 65535, 4e9, -(10n ** 12n), 0.5, true), -1 + 65535 + 4e9 - 1e12 + 0.5 + 1);
assert.equal(c.complement(1n), 2n ** 64n - 2n);
assert.equal(c.next_color(color.GREEN), color.BLUE);
assert.deepEqual(c.midpoint({ x: 1, y: 2 }, { x: 3, y: 4 }), { x: 2, y: 3 });
assert.deepEqual(c.negate({ value: -5 }), { value: 5 });
const point = { x: 1, y: 0 }, remainder = { value: 0 };
assert.deepEqual([c.shift(point, 2), c.shift(null, 2), point.x, c.divide(17, 5, remainder), remainder.value], [true, false, 3, 3, 2]);
const origin = { x: 0, y: 0 };
const record = {
  name: "abcdefg", note: null, tint: color.BLUE, corners: [origin, origin], digest: Uint8Array.of(1, 2, 3),
  big: 2n ** 40n, low: 6, middle: 200, flag: false, inner: { weight: 3 },
};
assert.deepEqual(c.revise(record), {
  name: "Xbcdefg", note: "revised", tint: color.BLUE, corners: [origin, { x: 0, y: 1 }], digest: Uint8Array.of(1, 2, 4),
  big: 2n ** 41n, low: 7, middle: -200, flag: true, inner: { weight: 1.5 },
});
assert.throws(() => c.revise({ ...record, name: "abcdefgh" }), /do not fit in char\[8\]/);
assert.throws(() => c.revise({ ...record, corners: [] }), /an array of 2 elements is needed/);
assert.equal(c.stack_push(c.stack_new(), 8), 1);
const buffer = c.buffer.create();
assert.ok(c.buffer_append(buffer, "one", 1));
c.buffer.write(buffer, { ...c.buffer.read(buffer), appended: 11 });
assert.ok(c.buffer_append(buffer, " two", 1));
assert.deepEqual(c.buffer.read(buffer), { text: "one two", self: buffer, appended: 12 });
library.free(library.allocate(5));

// Strings and arrays.
const heapWithStack = c.heap_probe(), long = "é".repeat(1e5);
assert.notEqual(heapWithStack, heapBefore);
for (const text of ["", "plain", "\ufeffañ€😀", "x".repeat(33), long, null]) assert.equal(c.echo(text), text);
assert.equal(c.shout(long), `${long}!`);
assert.equal(c.count_zeros("é\0b\0"), 2);
assert.throws(() => c.length("a\0"), /cannot hold a NUL/);
// @ts-expect-error it takes a string
assert.throws(() => c.length(5), /a string is needed, not number/);
assert.equal(c.total_length(["a", long, "bc"]), 2e5 + 3);
assert.deepEqual([c.sum([1, 2.5]), c.sum(new Float64Array(100).fill(2)), c.sum(null)], [3.5, 200, 0]);
const totals = [1, 2], data = new Uint8Array(1e5);
c.accumulate(totals, Float32Array.of(10, 20));
assert.deepEqual(totals, [11, 22]);
assert.throws(() => c.accumulate(totals, [1]), /share one length/);
const matrix = [[0, 0], [0, 0]];
c.identity(matrix);
assert.deepEqual(matrix, [[1, 0], [0, 1]]);
assert.throws(() => c.identity([[0, 0]]), /declared with 2/);
c.fill(data, 7);
assert.ok(data.every((byte) => byte === 7));

// Imports, callbacks and sleeps.
assert.equal(await c.consult(), 0.75 + 100 + 30 + 7 + 1000);
const points = [3, 1, 2].map((x) => ({ x, y: 0 })), twice = (/** @type {number} */ n) => 2 * n;
c.sort(points, (a, b) => (a && b ? a.x - c.midpoint(b, b).x : 0));
assert.deepEqual(points.map(({ x }) => x), [1, 2, 3]);
const steps = [1, 2, 3], walks = [c.walk("xyx", steps, twice), ...[5, 6, 7].map((n) => c.walk("y", [n], (n) => -n))];
assert.equal(c.echo("meanwhile"), "meanwhile");
assert.deepEqual([await Promise.all(walks), steps], [[{ x: 8, y: 4 }, ...[-5, -6, -7].map((y) => ({ x: 0, y }))], [2, 4, 6]]);
assert.equal(c.heap_probe(), heapWithStack);
c.say("no newline");
assert.equal(printed, "no newline");
c.sort([origin, origin], () => {
  assert.throws(() => c.walk("", [], twice), /bind with --sync walk/);
  return 0;
});
c.listen_to(library.keep(3, twice));
assert.equal(await c.fire(4), 8);
const restored = await loadLibrary({ snapshot: await library.save() });
restored.keep(3, (n) => 3 * n);
assert.equal(await restored.exports.fire(4), 12);
restored.exports.listen_to(twice);
await assert.rejects(async () => restored.exports.fire(4), /only lent for a call/);
assert.throws(() => c.crash(), /unreachable/);
assert.throws(() => c.add(1, 2), /unreachable/);

// The C++ library.
const shapes = await loadShapes({ virtualTime: true }), cxx = shapes.exports, { Counter, Scene, Shape, Square, Tagged } = cxx;
for (const size of [0, 3, 4, 10, 11, 15, 16, 1e5]) {
  const text = "\0".repeat(size), box = { value: text };
  cxx.append(box, "é");
  assert.deepEqual([cxx.greet(text), box.value], [`Hello, ${text}`, `${text}é`]);
}
assert.deepEqual([cxx.doubled([1, -2]), cxx.doubled([])], [[2, -4], []]);
/** @type {import("./shapes.mjs").Tree} */
const leaf = { label: "a leaf with a long name", children: [{ label: "bud", children: [], span: [0, 0] }], span: [1, 2] };
assert.deepEqual(cxx.wrap(leaf), { label: `above ${leaf.label}`, children: [leaf], span: [2, 1] });
leaf.children.push(leaf);
assert.throws(() => cxx.wrap(leaf), /nested more than 1000 deep/);
assert.equal(await cxx.edited((text) => {
  text.value = text.value.toUpperCase();
  return [",", " and a further long one"];
}), "A TEXT THAT IS LONG ENOUGH, and a further long one");
assert.equal(await cxx.show(() => cxx.relabel("meanwhile")), "meanwhile");

// Classes.
const square = Square.create2(2, "a square with a name");
assert.equal(await square.grow(1).describe(), "a square with a name of 9");
square.name = "renamed";
square.side = 4;
assert.deepEqual([square.name, square.unit, square.tag(), Square.corners(), cxx.area_of(square), cxx.area_of(null)], ["renamed", Unit.Metre, 42, 4, 16, -1]);
assert.deepEqual([square instanceof Shape, square instanceof Tagged, square instanceof Counter], [true, true, false]);
const unit = Square.unit_square(), copies = await cxx.enlarged([square, unit]);
assert.deepEqual([...copies, unit].map((each) => each.area()), [25, 4, 1]);
// @ts-expect-error it takes only squares
assert.throws(() => cxx.enlarged([square, 5]), /class Square is needed/);
for (const each of [...copies, unit, square]) await each.destroy();
assert.throws(() => square.area(), /this Square has been destroyed/);
assert.throws(() => cxx.area_of(square), /has been destroyed/);
await assert.rejects(async () => square.destroy(), /has been destroyed/);

// Ownership.
const scene = Scene.create(), shape = cxx.make_shape(3);
// @ts-expect-error it takes a Shape
assert.throws(() => cxx.area_of(scene), /class Shape is needed/);
await scene.adopt(shape);
assert.throws(() => shape?.area(), /handed over/);
const { visits } = scene, lent = [scene.at(0)];
assert.equal(visits.add2("12"), 12);
await assert.rejects(async () => visits.destroy(), /a part of something else/);
await scene.each((each) => lent.push(each));
assert.equal(lent[0]?.area(), 9);
assert.throws(() => lent[1]?.area(), /only lent to a callback/);
await scene.destroy();
assert.throws(() => visits.value, /belongs to an object that has been destroyed/);

// Exceptions.
assert.throws(() => Square.create(-1), (/** @type {unknown} */ e) => e instanceof Exception && e.type === "std::invalid_argument" && e.what === "a side cannot be negative");
["Oops", "int", "char const*: plain text"].forEach((what, kind) => assert.throws(() => cxx.raise_one(kind), { message: `raise_one threw ${what}` }));

// A method that sleeps, and an object in a snapshot.
const counter = Counter.create(), log = { value: ["a line from before"] }, counting = counter.count_slowly(2, log);
await assert.rejects(async () => counter.destroy(), /in use by a call/);
assert.deepEqual([await counting, log.value], [2, ["a line from before", "reached the number 1", "reached the number 2"]]);
await counter.watch((event, self) => event === "changed" && self.value === 2);
assert.equal(await counter.notify(), true);
assert.equal((await loadShapes({ snapshot: await shapes.save() })).exports.Counter.at(counter.address()).add(1), 3);
await counter.destroy();
assert.equal(cxx.live_blocks(), 0);

// A program with a main.
printed = "";
const journey = await loadJourney({
  virtualTime: true,
  stdout: (text) => (printed += text),
  imports: { advance: (at, wanted) => (at && (at.x += 10 * wanted.length), wanted) },
});
assert.equal(journey.exports.retitle(", before"), "a title that a constructor has made, before");
assert.equal(await journey.run(), 0);
assert.equal(printed, "a title that a constructor has made, before: 60\n");
assert.throws(() => journey.exports.retitle(""), /has exited with status 0/);
console.log("all is well");
