// Listens to the page. TestSoundInChromium serves ramp.c, and passes its address.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const { CHROMIUM, RAMP } = process.env;
const rate = 22050, framesPerLine = 1024;

const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

// Runs in the page. It stops the audio clock, so that no piece is late however busy the machine is.
// Playwright's own scripts count as gestures, so it also holds the context back until the page resumes it.
function spy() {
  const heard = (window.heard = { open: false, received: 0, pieces: [] });
  window.AudioContext = class extends AudioContext {
    resumed = false;
    get currentTime() { return 1; }
    get state() { return this.resumed ? "running" : "suspended"; }
    resume() { this.resumed = navigator.userActivation.isActive; }
  };
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      if (!url.pathname.endsWith("/sound")) return;
      this.addEventListener("open", () => (heard.open = true));
      this.addEventListener("message", ({ data }) => (heard.received += data.byteLength / 4 - 1));
    }
  };
  AudioBufferSourceNode.prototype.start = function (time) {
    const [left, right] = [0, 1].map((side) => Array.from(this.buffer.getChannelData(side), (sample) => sample * 0x8000));
    heard.pieces.push({ time, left, right });
  };
}

const page = await browser.newPage();
await page.addInitScript(spy);
const press = (name) => page.getByRole("button", { name, exact: true }).click();
const seeStatus = (hasText) => page.locator("#status", { hasText }).waitFor();

/** Has the program play, without a gesture, and returns the pieces that the page has scheduled since the last call. */
async function playLine() {
  await page.waitForFunction(() => heard.open);
  await page.evaluate(() => fetch("api/input", { method: "POST", body: JSON.stringify({ text: "\n" }) }));
  await page.waitForFunction((frames) => heard.received >= frames, framesPerLine);
  return page.evaluate(() => {
    heard.received = 0;
    return heard.pieces.splice(0);
  });
}

function assertLine(pieces, line) {
  const counts = Array.from({ length: framesPerLine }, (_, i) => line * framesPerLine + i);
  assert.deepEqual(pieces.flatMap(({ left }) => left), counts);
  assert.deepEqual(pieces.flatMap(({ right }) => right), counts.map((count) => -count));
}

test("sound begins with a gesture, and its pieces join exactly", async () => {
  await page.goto(RAMP);
  assert.equal(await page.locator("#mute").isVisible(), false);
  assert.deepEqual(await playLine(), []);
  await page.locator("#status").click();
  const pieces = await playLine();
  assertLine(pieces, 1);
  assert.deepEqual(pieces.map(({ time }) => time), [0, 256, 512, 768].map((frame) => (Math.ceil(1.04 * rate) + frame) / rate));
});

test("the mute button silences the page, also after a reload", async () => {
  await press("Mute");
  assert.deepEqual(await playLine(), []);
  await page.reload();
  await playLine();
  assert.equal(await page.locator("#mute").getAttribute("aria-pressed"), "true");
  await press("Mute");
  assertLine(await playLine(), 4);
});

test("going back and forwards again plays nothing twice", async () => {
  await press("Pause");
  await seeStatus("Paused");
  await page.keyboard.press("Shift+F8");
  await seeStatus("start of the recorded history");
  await press("Continue");
  await seeStatus("Running");
  assertLine(await playLine(), 5);
});
