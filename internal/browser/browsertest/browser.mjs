// Starts the browser that browsertest.Run names. With SCREENSHOTS set to a folder, screenshot keeps pictures there.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";
import puppeteer from "puppeteer-core";

const { BROWSER_NAME, BROWSER_PATH, SITE, SCRATCH, SCREENSHOTS } = process.env;
const patience = 90_000;

export const isFirefox = BROWSER_NAME === "firefox";

export const browser = await puppeteer.launch({
  browser: BROWSER_NAME, executablePath: BROWSER_PATH, timeout: patience, defaultViewport: { width: 900, height: 720 },
  args: isFirefox ? [] : ["--no-sandbox", "--disable-quic", "--enable-unsafe-swiftshader"],
  extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": SCRATCH, "webgl.force-enabled": true },
  ...(isFirefox ? {} : { downloadBehavior: { policy: "allow", downloadPath: SCRATCH } }),
});

// Firefox reports a WebSocket that fails as if the page had thrown, even when the page handles it.
const isSocketNotice = (error) => /^(Firefox can.t establish a connection to the server at|The connection to) ws:/.test(error.message);

const problems = [];
after(async () => {
  await browser.close();
  assert.deepEqual(problems, []);
});

/** Opens a path of the served folder, or a whole address. An uncaught error, or anything that the policy forbids, fails the tests. */
export async function open(path) {
  const page = await browser.newPage();
  page.setDefaultTimeout(patience);
  page.on("pageerror", (error) => isSocketNotice(error) || problems.push(`${path}: ${error.message}`));
  await page.evaluateOnNewDocument(() => addEventListener("securitypolicyviolation", (event) => {
    reportError(new Error(`${event.violatedDirective} forbids ${event.blockedURI}`));
  }));
  await page.goto(new URL(path, SITE).href);
  return page;
}

/** Returns an element's text, or a field's. */
export const textOf = (page, selector) => page.$eval(selector, (element) => element.value ?? element.textContent);

/** Waits until an element's text includes some. */
export async function see(page, selector, text) {
  const includes = (selector, text) => {
    const element = document.querySelector(selector);
    return (element?.value ?? element?.textContent)?.includes(text);
  };
  await page.waitForFunction(includes, { polling: 50 }, selector, text).catch(async (cause) => {
    throw new Error(`${selector} lacks "${text}", and the page says:\n${await textOf(page, "body")}`, { cause });
  });
}

export async function screenshot(page, name) {
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}-${BROWSER_NAME}.png`) });
}
