// Uses the console as a person would. TestTerminalInBrowsers serves terminal.c, and passes its address.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { open, screenshot, see, textOf } from "../../../browser/browsertest/browser.mjs";

const page = await open("");
await page.setViewport({ width: 1360, height: 780 });
await page.goto(process.env.TERMINAL);

const call = (name, args = {}) => page.evaluate(async (name, args) => (await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(args) })).json(), name, args);

/** Waits until the console's text ends with some. */
const endsWith = (text) => page.waitForFunction((text) => document.getElementById("console").textContent.endsWith(text), { polling: 50 }, text)
  .catch(async () => assert.equal((await textOf(page, "#console")).slice(-text.length - 80), text));

const type = (line) => page.type("#line", line + "\n");

async function control(key) {
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

async function paste(text) {
  await page.evaluate((text) => {
    const area = document.body.appendChild(document.createElement("textarea"));
    area.value = text;
    area.focus();
    area.select();
    area.onblur = () => area.remove();
  }, text);
  await control("c");
  await page.focus("#line");
  await control("v");
}

async function restart() {
  const before = await textOf(page, "#console");
  await page.waitForSelector("#restart:enabled");
  await page.click("#restart");
  await page.waitForFunction((old) => document.getElementById("console").textContent !== old, { polling: 50 }, before);
  await endsWith("emterp: restarted\n>\n");
}

beforeEach(restart);

test("a progress bar is one coloured line, and goes back with the program", async () => {
  const { file } = await call("files");
  const { id } = await call("break", { file, line: 22 });
  await type("progress");
  await endsWith("> progress\nProgress: 100%\n");
  const [label, figure] = await page.$$eval("#console > :last-child > span", (spans) => spans.map((span) => getComputedStyle(span).color));
  assert.notEqual(figure, label);

  await see(page, "#status", "Breakpoint");
  const inner = await call("break", { file, line: 19 });
  for (const percent of [90, 80]) {
    await page.click('[data-command="rewind"]');
    await endsWith(`> progress\nProgress: ${percent}%\n`);
  }
  for (const breakpoint of [id, inner.id]) await call("clear", { id: breakpoint });
  await page.click("#toggle");
  await endsWith("Progress: 100%\n>\n");
});

test("keys reach a program in raw mode, on the alternate screen", async () => {
  await type("keys");
  await endsWith("80 by 24\n");
  assert.deepEqual((await textOf(page, "#console")).split("\n").slice(0, 3), ["", "", "    keys: "]);
  await page.click("#console");
  for (const key of ["a", "ArrowUp", "Delete", "Enter", "Backspace", "Tab"]) await page.keyboard.press(key);
  await control("c");
  await control("d");
  await page.keyboard.sendCharacter("é");
  await paste("x\ny");
  await see(page, "#console", "keys: 61 1b 4f 41 1b 5b 33 7e 0d 7f 09 03 04 c3 a9 78 0d 79 \n");
  await screenshot(page, "terminal");
  await page.click("#save");
  await page.keyboard.press(" ");
  await see(page, "#console", "0d 79 20");
  await page.keyboard.press("q");
  await endsWith("restarted\n> keys\n>\n");
});

test("nothing typed is shown while echo is off", async () => {
  await type("secret");
  await see(page, "#console", "Password:");
  assert.equal(await page.$eval("#line", (field) => field.type), "password");
  await type("hidden");
  await endsWith("Password: 7 bytes\n>\n");
});

test("pasted lines are read one by one, and output stays text", async () => {
  await paste("one\ntwo\nthr");
  await endsWith("<b>got</b> one\n> <b>got</b> two\n>\n");
  await type("ee");
  await endsWith("<b>got</b> three\n>\n");
  assert.equal(await page.$("#console b, #console a"), null);
  assert.match(await page.title(), /^terminal\.c/);
});

test("Ctrl+C pauses a program that has not turned signals off", async () => {
  await page.focus("#line");
  await control("c");
  await see(page, "#status", "Paused");
});

test("a restart forgets what was typed after the exit", async () => {
  await page.focus("#line");
  await control("d");
  await see(page, "#status", "Exited");
  await control("d");
  await type("stale");
  await endsWith("end\nstale\n");
  await restart();
  await type("fresh");
  await endsWith("restarted\n> fresh\n<b>got</b> fresh\n>\n");
});

test("after much output and a reload, only the oldest lines go", async () => {
  await type("flood");
  await endsWith("line 30000\n>\n");
  await page.reload();
  await endsWith("line 30000\n>\n");
  const before = (await textOf(page, "#console")).split("\n");
  await type("more");
  await endsWith("line 30000\n> more\n<b>got</b> more\n>\n");
  const after = (await textOf(page, "#console")).split("\n");
  assert.ok(before.length > 5000);
  assert.deepEqual(after.slice(0, -4), before.slice(2, -2));
});
