// Plays the cases that sdl_test.go has built, and leaves the records for it to compare.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, see } from "../../browsertest/browser.mjs";

const { FOLDER, BROWSER_NAME } = process.env;

test("every case runs to its end", async () => {
  const page = await open("index.html"), records = [];
  for (const one of JSON.parse(readFileSync(join(FOLDER, "cases.json")))) {
    records.push(await page.evaluate(async (one) => JSON.stringify(await (await import("./play.mjs")).play(one)), one));
  }
  writeFileSync(join(FOLDER, `${BROWSER_NAME}.json`), `[${records}]`);
});

test("the standard page's worker has every decoder", async () => {
  await see(await open("worker.html"), "body", "loaded\n".repeat(4));
});
