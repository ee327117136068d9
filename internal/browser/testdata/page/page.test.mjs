// Uses static pages as a person would. TestPages builds them.
import assert from "node:assert/strict";
import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { browser, isFirefox, open, screenshot, see, textOf } from "../../browsertest/browser.mjs";

const { FOLDER, SCRATCH } = process.env;
const space = " "; // Firefox's driver has no name for the key

/** Closes the page afterwards, since some programs never rest. */
const testPage = (name, path, use) => test(name, async () => {
  const page = await open(path);
  await use(page).finally(() => page.close());
});

const shown = (page, selector) => page.waitForSelector(selector, { visible: true });
const click = async (page, id) => (await shown(page, `#${id}:enabled`)).click();
const hasFocus = (page, selector) => page.waitForSelector(`${selector}:focus`);

async function enter(page, line) {
  await (await shown(page, "#input")).type(line);
  await page.keyboard.press("Enter");
}

/** Waits until Tetris shows so many cells of pieces in its four lowest rows, or more. */
const seeLanded = (page, least) => page.waitForFunction((least) => {
  const canvas = document.getElementById("canvas"), copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, canvas.height * 0.8, canvas.width * 0.6, canvas.height * 0.2);
  return data.filter((value, i) => i % 4 < 3 && value > 180).length > least * 300;
}, { polling: 50 }, least);

async function giveUp(page) {
  await hasFocus(page, "textarea");
  await page.keyboard.press("Escape");
  await see(page, "#output", "Game over");
  return textOf(page, "#output");
}

// A drop scores two points for each row, so a game without one scores nothing.
const hasDropped = /Score: [1-9]/;

testPage("Tetris plays from a sub-folder, and is restored after a reload", "games/a%20tetris/", async (page) => {
  await hasFocus(page, "textarea");
  assert.equal(await page.title(), "Tetris");
  for (const key of ["ArrowLeft", "ArrowLeft", space, "ArrowRight", "ArrowRight", space]) await page.keyboard.press(key);
  await seeLanded(page, 4);
  await screenshot(page, "tetris");
  await click(page, "save");
  await see(page, "#status", "Saved");
  const [score] = (await giveUp(page)).match(/Score: \d+/);
  assert.match(score, hasDropped);
  await see(page, "#status", "Exited with status 0");

  await page.reload();
  await hasFocus(page, "textarea");
  await click(page, "restore");
  await see(page, "#status", "Restored");
  await seeLanded(page, 4);
  assert.ok((await giveUp(page)).includes(`${score},`));
});

testPage("a console reads lines and keys, and draws text as text", "console/", async (page) => {
  await enter(page, "héllo");
  await see(page, "#output", "1> héllo\nread héllo\n2> ");
  await enter(page, "style");
  await see(page, "#output", "style\n99%\nac green <b>text</b>\n");
  assert.equal(await textOf(page, ".colour2.bold"), "green");
  await enter(page, "key");
  await see(page, "#output", "press a key");
  await page.keyboard.press("x");
  await see(page, "#output", "press a key\nkey 120\n");
  await screenshot(page, "console");
  await click(page, "end");
  await see(page, "#output", "end of input");
  await see(page, "#status", "Exited with status 3");
});

testPage("the page answers while a program spins or floods it", "console/", async (page) => {
  await enter(page, "spin");
  await see(page, "#output", "spinning");
  await click(page, "restart");
  await see(page, "#output", "spinning\narguments: 0\n1> ");
  await enter(page, "flood");
  await page.waitForFunction(() => /flood \d{6}/.test(document.getElementById("output").textContent), { polling: 100 });
  assert.ok((await textOf(page, "#output")).split("\n").length <= 1001);
  await click(page, "restart");
  await see(page, "#output", "arguments: 0\n1> ");
});

testPage("the end of a burst shows while the program computes", "console/", async (page) => {
  await enter(page, "table");
  await see(page, "#output", "row 20000\n");
});

testPage("a snapshot goes to a file and back, and a bad file loses nothing", "console/", async (page) => {
  const good = join(SCRATCH, "console.snap"), bad = join(SCRATCH, "bad.snap");
  const choose = async (file) => (await page.$("#picker")).uploadFile(file);
  await enter(page, "one");
  await see(page, "#output", "2> ");
  await click(page, "download");
  while (!existsSync(good) || !statSync(good).size) await sleep(50);
  writeFileSync(bad, gzipSync("something else"));
  await choose(bad);
  await see(page, "#status", "not a whole snapshot");
  await enter(page, "two");
  await see(page, "#output", "read two\n3> ");

  await page.reload();
  await see(page, "#output", "1> ");
  await choose(good);
  await see(page, "#status", "Restored");
  await enter(page, "again");
  await see(page, "#output", "read again\n3> ");
});

testPage("a trap names its function", "console/", async (page) => {
  await enter(page, "trap");
  await see(page, "#status", "unreachable");
  await see(page, "#output", "in fall_over");
  await screenshot(page, "trap");
});

testPage("a whitelist's missing function is named", "unlisted/", async (page) => {
  await see(page, "#status", "forgotten");
  assert.doesNotMatch(await textOf(page, "#output"), /woke|done/);
});

testPage("a missing module is named", "incomplete/", (page) => see(page, "#status", ".wasm: status 404"));

test("a page that is opened as a file asks for a server", async () => {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(FOLDER, "console/index.html")).href);
  await shown(page, "#help");
  await see(page, "#help", "emterp serve");
  await page.close();
});

testPage("a program that never waits gets every kind of input", "events/", async (page) => {
  await hasFocus(page, "textarea");
  const pixel = await page.$eval("#canvas", (canvas) => [...canvas.getContext("2d").getImageData(0, 0, 1, 1).data]);
  assert.deepEqual(pixel, [200, 100, 50, 255]);
  await page.keyboard.press("a");
  await see(page, "#output", "key A\ntext a\n");
  await page.$eval("textarea", (field) => {
    field.dispatchEvent(new KeyboardEvent("keydown", { code: "KeyY", key: "z" }));
    field.value = "漢";
    field.dispatchEvent(new CompositionEvent("compositionend"));
  });
  await see(page, "#output", "key Z\ntext z\ntext 漢\n");

  const place = async (x, y) => {
    const box = await (await page.$("#canvas")).boundingBox(), scale = box.width / 100;
    return [Math.round(box.x + (x + 0.5) * scale), Math.round(box.y + (y + 0.5) * scale)];
  };
  await page.mouse.click(...(await place(20, 10)), { button: "right" });
  await see(page, "#output", "button 3 at 20,10");
  await page.touchscreen.tap(...(await place(70, 30)));
  await see(page, "#output", "button 1 at 70,30");

  const setPad = (pressed) => page.evaluate((pressed) => {
    navigator.getGamepads = () => [{ connected: true, axes: [], buttons: [{ pressed }] }];
  }, pressed);
  await setPad(false);
  await see(page, "#output", "pad attached");
  await setPad(true);
  await see(page, "#output", "pad a\n");

  // The frame that shows the cursor also captures the mouse.
  await page.keyboard.press("r");
  await page.keyboard.press("c");
  await page.mouse.move(...(await place(50, 25)));
  await shown(page, "#canvas ~ canvas");
  await page.$eval("#canvas", (canvas) => void (canvas.requestPointerLock = () => canvas.classList.add("locked")));
  await page.click("#canvas"); // at its centre, where the unseen field is
  await page.waitForSelector("#canvas.locked");
});

// Firefox starts no sound on a machine without a device for it.
if (!isFirefox) {
  testPage("sound plays after a gesture, until it is muted", "events/", async (page) => {
    await page.evaluate(() => {
      globalThis.peaks = [];
      AudioBufferSourceNode.prototype.start = function () { peaks.push(Math.max(...this.buffer.getChannelData(0))); };
    });
    await (await shown(page, "#canvas")).click();
    await page.waitForFunction(() => peaks.includes(3000 / 0x8000));
    await click(page, "mute");
    const played = await page.evaluate(() => peaks.length);
    await page.keyboard.press("m");
    await see(page, "#output", "key M");
    assert.equal(await page.evaluate(() => peaks.length), played);
  });
}

testPage("a shell's Module gets lines and the status, and gives arguments", "console-shell/", async (page) => {
  await see(page, "#log", "[status Exited with status 3]");
  assert.match(await textOf(page, "#log"), /^\[status Downloading\.\.\. \(\d+\/\d+\)\].*\[printErr arguments: 2\]\[print 1> end of input\]/);
});

testPage("a shell's elements are used", "tetris-shell/?plain", async (page) => {
  await hasFocus(page, "textarea");
  await page.keyboard.press(space);
  await seeLanded(page, 2);
  assert.match(await giveUp(page), hasDropped);
  await see(page, "#status", "Exited with status 0");
  assert.ok(await page.$("#progress[hidden]"));
});

testPage("a program with JavaScript runs on the page's thread, and restarts", "script/", async (page) => {
  await see(page, "#output", "title script\n");
  await click(page, "restart");
  await see(page, "#output", "title script\ntitle script\n");
});

testPage("a module draws on the canvas that it is given", "own.html", async (page) => {
  await hasFocus(page, "textarea");
  await page.keyboard.press(space);
  await seeLanded(page, 2);
  assert.match(await giveUp(page), hasDropped);
  await see(page, "#output", "status 0");
  assert.equal(await page.$("textarea"), null);
});
