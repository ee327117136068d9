import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isFirefox, open, see } from "../../browsertest/browser.mjs";

const expected = readFileSync(new URL("draw.txt", import.meta.url), "utf8");
const blank = await open("blank.html");
// Without a display, Firefox may have no WebGL.
const skip = isFirefox && !(await blank.evaluate(() => Boolean(new OffscreenCanvas(1, 1).getContext("webgl")))) && "no WebGL";

/** Returns the canvas's width, and its upper right and lower left pixels. */
const look = (page) => page.$eval("canvas", (canvas) => {
  const pixel = (x, y) => canvas.getContext("2d").getImageData(x, y, 1, 1).data.join();
  return [canvas.width, pixel(canvas.width - 1, 0), pixel(0, canvas.height - 1)];
});
const lastFrame = [16, "0,255,255,255", "0,0,255,255"];

test("a module draws on its canvas", { skip }, async () => {
  const result = await blank.evaluate(async () => {
    const { default: load } = await import("./draw.mjs");
    const { promise: done, resolve } = Promise.withResolvers();
    let output = "";
    const stdout = (text) => (output += text).endsWith("done\n") && resolve();
    const program = await load({ canvas: document.querySelector("canvas"), stdout });
    const ending = program.run().catch((error) => error.message);
    await Promise.race([done, ending]);
    const saving = await program.save().catch((error) => error.message);
    const quit = 10;
    program.send({ kind: quit });
    return { output, saving, ending: await ending };
  });
  assert.equal(result.output, expected);
  assert.deepEqual(await look(blank), lastFrame);
  assert.match(result.saving, /OpenGL context cannot be saved/);
  assert.match(result.ending, /17179869176 bytes at address \d+, which the program does not have\n {2}in glDrawArrays/);
});

test("a page shows the frame, and says why it cannot save", { skip }, async () => {
  const page = await open("page.html");
  await see(page, "#output", expected);
  await page.waitForSelector("#canvas", { visible: true });
  assert.deepEqual(await look(page), lastFrame);
  await page.click("#save");
  await see(page, "#status", "OpenGL cannot be saved");
});
