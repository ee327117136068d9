// Debugs the programs of FOLDER as a person would, each under an emterp serve of its own.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { open, screenshot, see, textOf } from "../../../browser/browsertest/browser.mjs";

const { EMTERP, FOLDER, SCRATCH } = process.env;

async function copyOfPrograms() {
  const folder = await mkdtemp(join(SCRATCH, "programs"));
  await cp(FOLDER, folder, { recursive: true });
  return folder;
}

/** Opens the page of a new server, 950 px wide. Both last until the test ends. */
async function serve(t, args, cwd = FOLDER) {
  const server = spawn(EMTERP, ["serve", ...args], { cwd, stdio: ["ignore", "pipe", "inherit"] }), ended = once(server, "exit");
  const stop = () => (server.kill(), ended);
  t.after(stop);
  const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  assert.ok(url, "emterp serve prints an address");
  const page = await open(url);
  t.after(() => page.close());
  await page.setViewport({ width: 950, height: 720 });
  return { page, stop };
}

const until = (page, holds, ...args) => page.waitForFunction(holds, { polling: 50 }, ...args);
const boxOf = (page, selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
const textsOf = (page, selector) => page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
const isChecked = (page) => page.$eval("#checks", (box) => box.checked);
const seeVariable = (page, name, value) => until(page, (text) => [...document.querySelectorAll("#variables .row")].some((row) => row.textContent === text), name + value);

/** Lists are drawn anew at each stop, so this finds the element and clicks it in one go. */
const click = (page, selector, text = "") => until(page, (selector, text) => {
  const found = [...document.querySelectorAll(selector)].find((element) => element.textContent.includes(text));
  found?.click();
  return Boolean(found);
}, selector, text);

const press = (page, label) => click(page, `button[aria-label="${label}"]`);

async function type(page, keys) {
  const modifiers = keys.split("+"), key = modifiers.pop();
  for (const modifier of modifiers) await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  for (const modifier of modifiers) await page.keyboard.up(modifier);
}

async function move(page, keys, status) {
  await type(page, keys);
  await see(page, "#status", status);
}

async function watch(page, expression) {
  await page.type("#expression", expression);
  await page.keyboard.press("Enter");
}

async function breakAt(page, line) {
  await click(page, `#line-${line} .gutter`);
  await page.waitForSelector(`#line-${line}.breakpoint`);
}

test("memory errors stop the program until the checks are switched off", async (t) => {
  const { page } = await serve(t, ["freed.c"]);
  await see(page, "#status", "Memory error at freed.c:7");
  assert.match(await textOf(page, "#report"), /^Memory error: use after free: write of 4 bytes.*freed\.c:5.*freed\.c:6/s);
  assert.equal(await isChecked(page), true);
  await see(page, ".line.current", "*block = 1");
  await screenshot(page, "memory-error");
  await move(page, "F8", "Memory error at freed.c:8");
  await see(page, "#report", "double free");
  await page.click("#checks");
  await see(page, "#status", "Exited with status 255");
  assert.equal(await isChecked(page), false);
  assert.equal(await textOf(page, "#report"), "");
  await page.click("#checks");
  await see(page, "#status", "Memory error at freed.c:7");
});

test("from a crash back to its cause", async (t) => {
  const { page } = await serve(t, ["--check=false", "overrun.c"]);
  await see(page, "#status", "Trapped at overrun.c:15");
  await watch(page, "many");
  await until(page, () => /^\{44000, .*, 440\d\d, …$/.test(document.querySelector(".watched .value")?.textContent));
  await press(page, "Stop watching many");
  await watch(page, "untouched");
  await press(page, "Back to where untouched was last changed");
  await see(page, "#report", "Nothing in the recorded history has changed untouched");
  await see(page, "#status", "Trapped at overrun.c:15");

  await watch(page, "list");
  await click(page, ".watched button.row", "list");
  await press(page, "Back to where total was last changed");
  await see(page, "#status", "Last change at overrun.c:8");
  assert.match(await textOf(page, "#report"), /^This line changes list\.total from .*0x\w\w+.* to .*0x0$/);
  await seeVariable(page, "i", 4);
  await screenshot(page, "last-change");

  await move(page, "Control+Shift+F11", "Paused at overrun.c:13");
  await move(page, "F10", "Paused at overrun.c:14");
  await move(page, "Control+Shift+F10", "Paused at overrun.c:13");
  await move(page, "F11", "Paused at overrun.c:6");
  await move(page, "F10", "Paused at overrun.c:7");
  await move(page, "F10", "Paused at overrun.c:8");
  await seeVariable(page, "i", 0);
  await press(page, "Stop when i changes");
  await see(page, "#breakpoints .watchpoint .jump", "i");
  await move(page, "F8", "Watchpoint at overrun.c:7");
  await see(page, "#report", "Old value = 0\nNew value = 1");
  await press(page, "Remove i");
  await page.waitForSelector("#breakpoints:empty");
  await move(page, "Shift+F11", "Paused at overrun.c:14");
  await move(page, "Shift+F10", "Paused at overrun.c:9");
});

test("only a variable that has changed is marked, and a deep stack reaches main", async (t) => {
  const { page } = await serve(t, ["--paused", "frames.c"]);
  await see(page, "#status", "Paused at frames.c:9");
  await move(page, "F10", "frames.c:10");
  await seeVariable(page, "x", 1);
  await move(page, "F10", "frames.c:12");
  await seeVariable(page, "x", 2);
  assert.deepEqual(await textsOf(page, ".changed"), ["2"]);
  await move(page, "F10", "frames.c:13");
  await seeVariable(page, "x", 50);
  await move(page, "F11", "frames.c:3");
  await seeVariable(page, "n", 300);
  await breakAt(page, 4);
  await move(page, "F8", "Breakpoint at frames.c:4");
  await seeVariable(page, "n", 0);
  assert.deepEqual(await textsOf(page, ".changed"), []);
  await click(page, "#stack li:nth-child(2) button");
  await seeVariable(page, "n", 1);
  assert.deepEqual(await textsOf(page, ".changed"), []);

  assert.match(await textOf(page, "#stack"), /… 1\d\d more/);
  await click(page, "#stack button", "frames.c:13");
  await seeVariable(page, "x", 50);
  await seeVariable(page, "x", 2);
  assert.deepEqual(await textsOf(page, ".changed"), []);
});

test("Restart builds anew, survives a build error, and keeps a snapshot's arguments", async (t) => {
  const folder = join(await copyOfPrograms(), "project"), sources = ["main.c", "left/side.c", "right/side.c", "--"];
  const first = await serve(t, ["--paused", "--snapshot", "start.snap", ...sources, "one", "two"], folder);
  await see(first.page, "#status", "Paused at main.c:4");
  await first.stop();
  await see(first.page, "#report", "Is emterp serve still running?");
  await first.page.type("#expression", "half typed");
  await press(first.page, "Step over");
  assert.equal(await textOf(first.page, "#expression"), "half typed");

  const { page } = await serve(t, ["--paused", "--from", "start.snap", ...sources], folder);
  await page.waitForSelector("#files option");
  assert.deepEqual(await textsOf(page, "#files option"), ["left/side.c", "main.c", "right/side.c", "sides.h"]);
  await see(page, ".line.current", "left()");
  await breakAt(page, 5);
  const path = join(folder, "main.c"), text = await readFile(path, "utf8");
  await writeFile(path, text.replace("argc;", "missing;"));
  await page.click("#restart");
  await see(page, "#report.error", "undeclared identifier 'missing'");
  await screenshot(page, "build-error");
  await move(page, "F11", "Paused at side.c:1");
  await see(page, "#stack", "left/side.c:1");

  await writeFile(path, text.replace("argc;", "argc + 100;"));
  await page.click("#restart");
  await see(page, "#status", "Paused at main.c:4");
  await see(page, "#line-5.breakpoint", "argc + 100");
  await move(page, "F8", "Breakpoint at main.c:5");
  await move(page, "F8", "Exited with status 133");
  await page.select("#files", await page.$eval("#files option:last-child", (option) => option.value));
  await see(page, "#line-1", "struct sides {");
});

test("a game runs unchecked, gets every kind of input, and finishes a step that a breakpoint interrupts", async (t) => {
  const { page } = await serve(t, ["--paused", "keys.c"]);
  await see(page, "#status", "Paused at keys.c:17");
  assert.equal(await isChecked(page), false);
  for (const line of [18, 19, 20]) await move(page, "F10", `Paused at keys.c:${line}`);
  await move(page, "F10", "Running");
  await breakAt(page, 17);

  await page.click("#save");
  await page.keyboard.press(" ");
  await page.evaluate(() => {
    const field = document.activeElement;
    // The key that is Q in the US is A in France.
    for (const type of ["keydown", "keyup"]) field.dispatchEvent(new KeyboardEvent(type, { code: "KeyQ", key: "a" }));
    field.value = "é";
    field.dispatchEvent(new CompositionEvent("compositionend"));
  });
  const screen = await boxOf(page, "#screen"), x = screen.x + screen.width / 2, y = screen.y + screen.height / 2;
  await page.touchscreen.touchStart(x, y);
  await page.touchscreen.touchMove(x + 40, y + 20);
  await page.touchscreen.touchEnd();
  await move(page, "Escape", "Paused at keys.c:21");
  await watch(page, "seen");
  await see(page, ".watched", '"key 20, key 61, text a, text é, drag, "');
  await screenshot(page, "game");

  for (const selector of ["#toggle", "#load", "#screen", "#source", "#variables"]) {
    const { top, right, bottom, width } = await boxOf(page, selector);
    assert.ok(top >= 0 && bottom <= 720 && right <= 950 && width > 0, `${selector} is in view`);
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollHeight), 720, "Space has nothing to scroll");
});

test("panes, watches, the search, and a page too many", async (t) => {
  const { page } = await serve(t, ["--paused", "frames.c"]);
  await see(page, ".line.current", "int x = 1");
  const before = await boxOf(page, "#inspector");
  await page.mouse.move(before.x - 5, 300);
  await page.mouse.down();
  await page.mouse.move(before.x - 105, 300);
  await page.mouse.up();
  const widened = (by) => until(page, (width) => Math.abs(document.getElementById("inspector").offsetWidth - width) < 3, before.width + by);
  await widened(100);
  await page.focus("#work + .divider");
  await type(page, "ArrowRight");
  await widened(76);
  await page.reload();
  await widened(76);
  await see(page, ".line.current", "int x = 1");

  const long = "a_name_that_is_much_too_long_for_one_line_of_this_pane";
  for (const expression of [..."0123456789", long]) await watch(page, expression);
  await until(page, () => {
    const error = document.querySelector(".value.failed"), list = document.getElementById("variables").getBoundingClientRect();
    return error && error.scrollWidth <= error.clientWidth && error.getBoundingClientRect().bottom <= list.bottom + 1;
  });
  await page.click(`[aria-label="Stop watching ${long}"]`);
  await page.waitForSelector(".value.failed", { hidden: true });

  await type(page, "Control+f");
  await page.keyboard.type("DESCEND(");
  for (const [keys, tally, line] of [["Shift", "3 of 3", 13], ["Enter", "1 of 3", 2], ["Shift+Enter", "3 of 3", 13]]) {
    await type(page, keys);
    await see(page, "#matches", tally);
    assert.equal(await textOf(page, ".found[aria-selected=true] .gutter"), String(line));
  }

  // Fifteen more sockets take the other places, so the next page is the seventeenth.
  await page.evaluate(async () => {
    window.sockets = [];
    for (let i = 0; i < 15; i++) {
      await new Promise((onopen) => window.sockets.push(Object.assign(new WebSocket(`${location.href.replace("http", "ws")}socket`), { onopen })));
    }
  });
  const refused = await open(page.url());
  t.after(() => refused.close());
  await see(refused, "#report", "Not connected: 16 pages are open already");
  await page.evaluate(() => window.sockets[0].close());
  await see(refused, "#status", "Paused at frames.c:9");
  assert.equal(await textOf(refused, "#report"), "");
});
