import assert from "node:assert/strict";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import load from "./library.mjs";
import loadOther from "./other.mjs";

const start = (options) => load({ virtualTime: true, ...options });

test("exports sleep, and give promises", async () => {
  const { exports } = await start();
  assert.equal(await exports.add_slowly(5), 105);
  assert.deepEqual(await Promise.all([exports.add_slowly(1), exports.add_slowly(2)]).then((sums) => Math.max(...sums)), 108);
  assert.equal(await exports.square(1n << 31n), 1n << 62n);
});

test("strings and arrays are copied", async () => {
  let printed = "";
  const program = await start({ stdout: (text) => (printed += text) }), values = new Float32Array([9, 1, 2, 9]);
  const loud = await program.exports.shout("café");
  assert.equal(program.text(loud), "CAFé");
  await program.exports.greet(program.bytes(loud, 1));
  assert.equal(printed, "hello, CAFé");
  await program.exports.scale(values.subarray(1), 2, 1.5);
  assert.deepEqual([...values], [9, 1.5, 3, 9]);
});

test("an import may give a promise, and call an export", async () => {
  const look_up = async (key) => program.text(key).length + (await program.exports.add_slowly(1));
  const program = await start({ imports: { look_up } });
  assert.equal(await program.exports.ask("four"), 106);
});

test("an import that fails or is missing ends the program", async () => {
  const failing = await start({ imports: { look_up: () => Promise.reject(new Error("no such key")) } });
  await assert.rejects(failing.exports.ask(""), /no such key/);
  await assert.rejects(failing.exports.square(1n), /no such key/);
  await assert.rejects((await start()).exports.ask(""), /needs env.look_up: give it in the option imports/);
});

test("callbacks run after the call that has scheduled them", async () => {
  const reported = await new Promise((report) => start({ imports: { report } }).then(({ exports }) => exports.remind_later(7)));
  assert.equal(reported, 7);
});

test("a wait on 64 bits compares them all", async () => {
  const { exports } = await start(), notEqual = 1, timedOut = 2;
  assert.equal(await exports.wait64(1n << 40n, 0n), notEqual);
  assert.equal(await exports.wait64(-1n, -1n), timedOut);
});

test("a trap names the functions", async () => {
  await assert.rejects((await start()).exports.crash(), /unreachable\n {2}in give_way\n {2}in crash/);
});

test("a save from inside the program is of its next wait", async () => {
  const seen = [];
  let saved;
  const program = await start({ stdin: Buffer.from("unread"), imports: { report: (n) => void (n === 2 && (saved = program.save())) } });
  await assert.rejects(program.exports.count_to(4), /exited with status 4/);
  const restored = await start({ snapshot: await saved, imports: { report: (n) => seen.push(n) } });
  assert.equal(await restored.run(), 4);
  assert.deepEqual(seen, [3, 4]);
  await assert.rejects(program.save(), /exited/);
});

test("a program that waits for a promise is not saved, and goes on", async () => {
  let answer;
  const program = await start({ imports: { look_up: () => new Promise((resolve) => (answer = resolve)) } }), asked = program.exports.ask("");
  await assert.rejects(program.save(), /waits for a promise/);
  answer(1);
  assert.equal(await asked, 2);
});

test("stop rejects what is unsettled", async () => {
  const program = await load(), sum = program.exports.add_slowly(1e9);
  program.stop();
  await assert.rejects(sum, /was stopped/);
});

test("damaged and foreign snapshots are refused", async () => {
  const snapshot = await (await start()).save(), flipped = snapshot.slice(), newer = gunzipSync(snapshot);
  flipped[flipped.length - 6] ^= 1; // in the checksum
  newer[4]++;
  for (const damaged of [new Uint8Array(), snapshot.subarray(0, -9), flipped, gzipSync("something else")]) {
    await assert.rejects(start({ snapshot: damaged }), /not a whole snapshot/);
  }
  await assert.rejects(start({ snapshot: gzipSync(newer) }), /version 2/);
  await assert.rejects(loadOther({ snapshot }), /another program/);
  assert.equal(await (await start({ snapshot })).exports.add_slowly(1), 101);
});

test("a snapshot that is cut or lengthened beneath its compression is refused", async () => {
  const whole = gunzipSync(await (await start()).save()), jsonEnd = 12 + whole.readUint32LE(8);
  const cut = [11, 12, 13, jsonEnd - 1, jsonEnd, whole.length - 1].map((size) => whole.subarray(0, size));
  for (const damaged of [...cut, Buffer.concat([whole, Buffer.of(0)])]) {
    await assert.rejects(start({ snapshot: gzipSync(damaged, { level: 1 }) }), /not a whole snapshot/);
  }
});

test("a snapshot whose JSON is damaged beneath its compression is refused", async () => {
  const whole = gunzipSync(await (await start()).save()), jsonSize = whole.readUint32LE(8);
  for (let at = 0; at < jsonSize; at += Math.ceil(jsonSize / 20)) {
    const damaged = Buffer.from(whole).fill(0, 12 + at, 13 + at);
    await assert.rejects(start({ snapshot: gzipSync(damaged, { level: 1 }) }), /not a whole snapshot/);
  }
});

test("run_script sees Module, and an exit from a handler ends the program", async () => {
  const Module = { greeting: "hi" };
  let printed = "";
  const program = await loadOther({ Module, stdout: (text) => (printed += text) }), status = program.run();
  assert.equal(printed, "hi\n42 hi! 1\n");
  assert.throws(() => Module._nap(), /tried to wait inside a call that cannot/);
  assert.throws(() => Module._leave(6));
  assert.equal(await status, 6);
});
