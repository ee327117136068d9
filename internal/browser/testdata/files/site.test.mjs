// Runs commands.c in a browser. site_test.go has built it, and serves the remote files.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { open } from "../../browsertest/browser.mjs";

const { FOLDER, REMOTE } = process.env;
const page = await open("blank.html");
const large = readFileSync(`${FOLDER}/large`), largeSum = large.reduce((sum, byte) => sum + byte, 0);
const partOfLarge = (offset, size) => `${large.subarray(offset, offset + size)}\n`;

/** Runs the program on a fresh page. With moves set, it is saved at its first wait and goes on in another instance. */
async function run(args, { folder = "one", moves, input = "", ...options } = {}) {
  await page.reload();
  return page.evaluate(async (args, folder, moves, input, options) => {
    const seen = { output: "", warnings: [], requests: [], modes: [] }, { fetch } = globalThis;
    globalThis.fetch = (address, init) => {
      seen.requests.push(`${address} ${init?.headers?.Range ?? ""}`.trim());
      return fetch(address, init);
    };
    const { default: load } = await import(`./${folder}/commands.mjs`);
    console.log = (line) => (seen.output += `[${line}]`);
    const all = {
      args, stdout: (text) => (seen.output += text), onWarning: (text) => seen.warnings.push(text),
      onProgress: (...progress) => (seen.progress = progress), onTerminalMode: (mode) => seen.modes.push(mode), ...options,
    };
    let program = await load(all);
    if (moves) {
      program.run().catch(() => {}); // it is stopped
      const saving = program.save();
      program.stop();
      const snapshot = await saving;
      seen.snapshotSize = snapshot.length;
      program = await load({ ...all, snapshot });
    }
    const ended = program.run();
    program.write(input);
    await ended;
    return { ...seen, result: new TextDecoder().decode(program.readFile("/result")) };
  }, args, folder, moves, input, options);
}

const output = async (...args) => (await run(...args)).output;
const requestsFor = ({ requests }, part) => requests.filter((request) => request.includes(part));
const rangesOf = (seen, part) => requestsFor(seen, part).map((request) => request.split(" ")[1]);

test("preloaded files are fetched once, and a new build replaces them", async () => {
  cpSync(`${FOLDER}/one`, `${FOLDER}/changing`, { recursive: true });
  const visit = () => run(["cat /assets/sub/note"], { folder: "changing" });
  const first = await visit(), second = await visit();
  assert.deepEqual([first.output, requestsFor(first, ".data").length], ["first build\n", 1]);
  assert.deepEqual([second.output, requestsFor(second, ".data").length], ["first build\n", 0]);
  assert.equal(first.progress[0], first.progress[1]);
  assert.deepEqual(second.progress, first.progress);
  cpSync(`${FOLDER}/two`, `${FOLDER}/changing`, { recursive: true });
  assert.equal((await visit()).output, "second build\n");
  const keys = await page.evaluate(() => new Promise((resolve) => {
    indexedDB.open("emterp").onsuccess = ({ target }) => {
      target.result.transaction("values").objectStore("values").getAllKeys().onsuccess = (event) => resolve(event.target.result);
    };
  }));
  assert.equal(keys.filter(([program]) => program.includes("changing")).length, 1);
});

test("a snapshot holds only the preloaded files that have changed", async () => {
  const seen = await run(["append /assets/sub/note !", "line", "cat /assets/sub/note", "sum /assets/large"], { moves: true, input: "\n" });
  assert.equal(seen.output, `\n|\nfirst build!\n${largeSum}\n`);
  assert.ok(seen.snapshotSize < large.length / 10, `${seen.snapshotSize} bytes`);
});

test("a module's user gives files and reads them back", async () => {
  const seen = await run(["cat /assets/sub/note", "append /result more"], { files: { "/assets/sub/note": "given", result: "once " } });
  assert.deepEqual([seen.output, seen.result], ["given\n", "once more"]);
});

test("a lazy file is fetched only where it is read", async () => {
  const seen = await run(["cat /local 786430 4", "cat /local 786432 4", "cat /local 9000000", "append /local a"], { moves: true });
  assert.equal(seen.output, `${partOfLarge(786430, 4)}${partOfLarge(786432, 4)}\nRead-only file system\n`);
  assert.deepEqual(new Set(rangesOf(seen, ".lazy")), new Set(["bytes=524288-1048575"]));
});

test("a lazy file that is read forwards is fetched ahead", async () => {
  const seen = await run(["sum /local"]);
  assert.equal(seen.output, `${largeSum}\n`);
  assert.deepEqual(rangesOf(seen, ".lazy"), ["bytes=0-262143", "bytes=262144-786431", "bytes=786432-1499999"]);
});

test("another site's lazy files work with ranges and without", async () => {
  const seen = await run(["cat /ranges 1400000 9", "cat /whole 1400000 9", "sum /whole", "cat /failing 1400000 9"]);
  assert.equal(seen.output, `${partOfLarge(1400000, 9).repeat(2)}${largeSum}\nI/O error\n`);
  assert.equal(requestsFor(seen, "/whole").length, 1);
  assert.deepEqual(seen.warnings, [`reading the lazy file /failing: cannot fetch ${REMOTE}/failing: status 500`]);
});

test("a download in flight survives a snapshot, and a failure says why", async () => {
  assert.equal(await output(["wget note"], { moves: true }), "downloaded\n");
  const seen = await run(["wget missing"]);
  assert.equal(seen.output, "failed\n");
  assert.match(seen.warnings.join(), /downloading "missing".*status 404/);
});

test("allowNet narrows the browser's rules, and refuses a redirect", async () => {
  const allowNet = [new URL(REMOTE).host];
  assert.equal(await output([`wget ${REMOTE}/short`], { allowNet }), "short\n");
  assert.equal(await output([`wget ${REMOTE}/moved`]), "short\n");
  assert.match((await run(["wget note"], { allowNet })).warnings.join(), /the network is closed/);
  assert.match((await run([`wget ${REMOTE}/moved`], { allowNet })).warnings.join(), /hides where a redirect leads/);
});

test("storage outlasts a visit, and belongs to one folder of the site", async () => {
  await run(["store scores best 12", "store other best 3", "store other worst 1", "exit"]);
  assert.equal(await output(["load scores best"], { folder: "two" }), "none\n");
  assert.equal(await output(["load other best", "clear other", "load other worst", "load scores best"], { moves: true }), "3\nnone\n12\n");
});

test("/prefs outlasts a visit, and other files do not", async () => {
  await run(["prefs", "append /prefs/kept a", "append /prefs/gone b", "append /tmp/scratch c"]);
  await run(["append /prefs/kept d", "remove /prefs/gone"]);
  assert.equal(await output(["cat /prefs/kept", "cat /prefs/gone", "cat /tmp/scratch"]), `ad\n${"No such file or directory\n".repeat(2)}`);
  assert.equal(await output(["cat /prefs/kept"], { folder: "two" }), "No such file or directory\n");
});

test("a terminal gives a line at a time, or keys", async () => {
  const seen = await run(["line", "key"], { terminal: true, input: "one\ntwo\nq" });
  assert.equal(seen.output, "one\n|\n24 by 80: two\nq\n");
  assert.deepEqual(seen.modes, [{ lines: true, echo: true }, { lines: false, echo: false }]);
});

test("by default whole lines go to the console", async () => {
  assert.equal(await output(["say a", "say b\n\nc"], { stdout: null }), "[ab][][c]");
});
