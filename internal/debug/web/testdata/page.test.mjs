// Uses the page as a person would. TestPageInChromium starts the servers, and passes their addresses.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const { CHROMIUM, TETRIS, SECOND_TETRIS, ECHO, PAD, THREADS, SCRATCH, SCREENSHOTS } = process.env;

const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
const problems = [];
after(async () => {
  await browser.close();
  assert.deepEqual(problems, []);
});

async function open(url) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 780 } });
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || request.url().startsWith("data:") || problems.push(`fetched ${request.url()}`));
  await page.goto(url);
  return page;
}

const see = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const picture = (page) => page.locator("#screen").evaluate((canvas) => canvas.toDataURL());
const seeVariable = (page, name, value) => see(page, "#variables .row", new RegExp(`^${name}${value}$`));
const frames = (page) => page.locator("#stack .row").evaluateAll((rows) => rows.map((row) => `${row.firstChild.textContent} ${row.lastChild.textContent}`));

async function changesPicture(page, key) {
  const before = await picture(page);
  await page.keyboard.press(key);
  await page.waitForFunction((old) => document.getElementById("screen").toDataURL() !== old, before);
}

async function watch(page, expression) {
  await page.getByLabel("Expression to watch").fill(expression);
  await page.keyboard.press("Enter");
}

async function screenshot(page, name) {
  for (const colorScheme of SCREENSHOTS ? ["dark", "light"] : []) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(SCREENSHOTS, `${name}-${colorScheme}.png`) });
  }
}

test("play, pause, break, step back, save, and go on in another server", { timeout: 180_000 }, async () => {
  const page = await open(TETRIS);
  await see(page, ".line.current", "seed = argc");
  await press(page, "Continue");
  await see(page, "#keyboard:focus");
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "Space", "ArrowRight", "ArrowRight", "Space"]) await changesPicture(page, key);
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "Space"]) await changesPicture(page, key);

  await page.keyboard.press("F8");
  await see(page, "#stack", "SDL_WaitEventTimeout");
  await see(page, ".line.current", "SDL_WaitEventTimeout");

  // The next piece completes a line. Stop in the middle of the animation.
  const delay = page.locator(".line", { hasText: "SDL_Delay(50)" });
  await page.locator("#source").press("PageUp");
  while (!(await delay.count())) await page.keyboard.press("PageUp");
  await delay.locator(".gutter").click();
  await see(page, ".line.breakpoint", "SDL_Delay(50)");
  await press(page, "Continue");
  await see(page, "#status", "Running");
  await page.keyboard.press("Space");
  await seeVariable(page, "reach", 1);
  const narrow = await picture(page);
  await page.keyboard.press("F8");
  await seeVariable(page, "reach", 2);
  const wider = await picture(page);
  assert.notEqual(wider, narrow);
  assert.deepEqual((await frames(page)).slice(0, 7),
    ["flash hot", "clear_lines hot", "land hot", "drop hot", "handle_key hot", "play hot", "main bytecode"]);
  await page.locator("#variables button", { hasText: "game" }).click();
  await seeVariable(page, "lines", 0);
  await watch(page, "2 * reach * 24");
  await see(page, ".watched", "96");
  await screenshot(page, "tetris");

  // The screen goes back with the program.
  await press(page, "Step back");
  await see(page, ".line.current", "SDL_RenderPresent");
  assert.equal(await picture(page), narrow);
  await page.keyboard.press("F10");
  await see(page, ".line.current", "SDL_Delay(50)");
  assert.equal(await picture(page), wider);

  await page.reload();
  await see(page, ".line.current.breakpoint", "SDL_Delay(50)");
  await see(page, "#console", "Space drops");
  await seeVariable(page, "lines", 0);
  await see(page, ".watched", "96");
  assert.equal(await picture(page), wider);

  const snapshot = join(SCRATCH, "tetris.snap");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Save")]);
  await download.saveAs(snapshot);

  await page.keyboard.press("Shift+F8");
  await seeVariable(page, "reach", 1);
  await page.locator("#source").press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("b");
  await see(page, "#breakpoints:empty");

  const second = await open(SECOND_TETRIS);
  await see(second, "#status", "Paused at tetris.c");
  await second.locator("#snapshot").setInputFiles({ name: "junk.snap", mimeType: "text/plain", buffer: Buffer.from("junk") });
  await see(second, "#notice.error", "snapshot");
  await second.locator("#snapshot").setInputFiles(snapshot);
  await seeVariable(second, "reach", 2);
  assert.equal(await picture(second), wider);
  await press(second, "Continue");
  await see(second, "#status", "Running");
  await second.keyboard.press("Escape");
  await see(second, "#console", /Game over. Score: \d{3}, lines: 1/);
  await see(second, "#status", "Exited with status 0");
});

test("a console program, whose text stays text", async () => {
  const page = await open(ECHO);
  const type = async (line) => {
    await page.getByLabel("Input for the program").fill(line);
    await page.keyboard.press("Enter");
  };
  await see(page, "#console", "name?");
  assert.equal(await page.locator("#screen-panel").isVisible(), false);
  await page.keyboard.press("F8");
  await seeVariable(page, "line", '"<b>bold</b>".*');
  await see(page, ".line", "<img src=x");
  await page.locator("#stack .library", { hasText: "fgets" }).click();
  await see(page, ".line.current", "call");
  await page.locator(".line.current + .line .gutter").click();
  await see(page, "#breakpoints", "fgets at");
  await page.getByRole("button", { name: "Remove fgets" }).click();
  await page.keyboard.press("F8");
  await type("<i>é</i>");
  await see(page, "#console", "hello <i>é</i>");
  assert.equal(await page.locator("main img, main b, main i").count(), 0);

  await type("trap");
  await see(page, "#status", "Trapped at echo.c:11");
  await seeVariable(page, "count", 1);
  await watch(page, "nothing");
  await see(page, ".value.failed", "nothing");
  await screenshot(page, "console");

  await press(page, "Restart");
  await see(page, "#status", "Running");
  await type("again");
  await page.keyboard.press("Control+d");
  await see(page, "#console .stderr", "1 greeted");
  await see(page, "#status", "Exited with status 3");

  const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await ground();
  await press(page, "Switch between light and dark");
  await page.reload();
  assert.notEqual(await ground(), light);
});

test("the threads of a deadlock", async () => {
  const page = await open(THREADS);
  await see(page, "#status", "deadlock");
  await page.locator("#threads .row", { hasText: "2 take_both" }).click();
  await seeVariable(page, "name", '.*"forwards"');
  await page.locator("#threads .row", { hasText: "1 main" }).click();
  await see(page, "#stack .row", "pthread_join");
});

test("a gamepad reaches the program, and its cursor the page", { timeout: 60_000 }, async () => {
  const page = await open(PAD);
  await see(page, "#console", "ready");
  await page.waitForFunction(() => document.getElementById("screen").style.cursor === "pointer");
  await page.evaluate(() => {
    window.pad = { connected: true, axes: [0, 0, 0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) };
    navigator.getGamepads = () => [null, window.pad];
  });
  await see(page, "#console", "attached Standard Gamepad");
  await page.evaluate(() => {
    window.pad.buttons[9].pressed = true;
    window.pad.buttons[7].value = 1;
    window.pad.axes[1] = -1;
  });
  await see(page, "#console", /start 1\s+lefty -32768\s+righttrigger 32767/);
  await page.evaluate(() => (window.pad.connected = false));
  await see(page, "#console", /start 0\s+lefty 0\s+righttrigger 0\s+detached/);
  await page.waitForFunction(() => document.getElementById("screen").style.cursor.endsWith(") 3 4, default"));
  const cursorWidth = await page.locator("#screen").evaluate(async (canvas) => {
    const picture = Object.assign(new Image(), { src: canvas.style.cursor.split('"')[1] });
    await picture.decode();
    return picture.width;
  });
  assert.equal(cursorWidth, 64);
});
