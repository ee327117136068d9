// The policy and the limits of downloads on Node. MODULE is a build of commands.c.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { checkHost, Downloader } from "../../runtime/system/network.js";

const { default: load } = await import(pathToFileURL(process.env.MODULE));

async function serve() {
  const site = { requests: 0, slow: 0, mostSlow: 0 };
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, site.url);
    site.requests++;
    if (pathname === "/redirect") response.writeHead(302, { Location: searchParams.get("to") ?? "/redirect" }).end();
    else if (pathname === "/huge") response.writeHead(200, { "Content-Length": 2 ** 30 + 1 }).write("x");
    else if (pathname === "/packed") response.writeHead(200, { "Content-Encoding": "gzip" }).end(gzipSync(Buffer.alloc(60_000)));
    else if (pathname === "/stall") response.write("begun");
    else if (pathname === "/slow") {
      site.mostSlow = Math.max(site.mostSlow, ++site.slow);
      setTimeout(() => response.end(String(site.slow--)), 50);
    } else if (pathname !== "/silent") response.end("note");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  after(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return Object.assign(site, { host, url: `http://${host}` });
}

const site = await serve(), other = await serve();
const limits = { connections: 2, held: 100_000, silence: 60_000 };

/** Returns what the program prints, and its warnings. */
async function wget(url, allowNet) {
  let seen = "";
  const note = (text) => (seen += text);
  await (await load({ args: [`wget ${url}`], baseURL: site.url, allowNet, stdout: note, onWarning: note })).run();
  return seen;
}

test("no host is open by default, not even the base URL's", async () => {
  assert.match(await wget("note"), /the network is closed.*allowNet.*failed/);
  assert.equal(site.requests, 0);
  assert.equal(await wget("note", [site.host]), "note\n");
  assert.match(await wget("data:,text", ["*"]), /only http and https/);
});

test("each redirect is checked", async () => {
  assert.match(await wget(`redirect?to=${other.url}`, [site.host]), /the network is closed/);
  assert.equal(other.requests, 0);
  assert.equal(await wget(`redirect?to=${other.url}`, [site.host, other.host]), "note\n");
  assert.match(await wget("redirect", [site.host]), /more than 10 redirects/);
});

test("entries mean what those of --allow-net do", () => {
  for (const [entry, allowed, refused] of [
    ["A.test", "https://a.test:9", "http://b.a.test"],
    ["a.test:443", "https://a.test", "http://a.test"],
    ["*.a.test", "http://b.a.test", "http://ba.test"],
    ["*:81", "http://a.test:81", "http://a.test"],
    ["::1", "http://[::1]:81", "http://[::2]"],
    ["[::1]:81", "http://[::1]:81", "http://[::1]"],
  ]) {
    assert.doesNotThrow(() => checkHost([entry], new URL(allowed)), entry);
    assert.throws(() => checkHost([entry], new URL(refused)), /closed/, entry);
  }
  assert.throws(() => checkHost(["http://a.test", "a.test/path", ""], new URL("http://a.test")), /closed/);
});

test("bodies are limited together, by their decoded size", async () => {
  assert.match(await wget("huge", [site.host]), /at most 1073741824 bytes/);
  const downloader = new Downloader([site.host], limits), packed = new URL("/packed", site.url);
  assert.equal((await downloader.get(packed)).length, 60_000);
  await assert.rejects(downloader.get(packed), /at most 100000 bytes/);
  assert.equal(downloader.held, 60_000);
});

test("a silent server is given up", async () => {
  const downloader = new Downloader([site.host], { ...limits, silence: 200 });
  for (const path of ["/silent", "/stall"]) await assert.rejects(downloader.get(new URL(path, site.url)), /sent nothing/);
  assert.equal(downloader.held, 0);
});

test("further downloads wait their turn, and all end with the program", async () => {
  const downloader = new Downloader([site.host], limits);
  const getMany = (path) => Array.from({ length: 6 }, () => downloader.get(new URL(path, site.url)));
  await Promise.all(getMany("/slow"));
  assert.ok(site.mostSlow <= 2);
  const endless = Promise.allSettled(getMany("/silent"));
  downloader.stop();
  assert.deepEqual((await endless).map(({ status }) => status), Array(6).fill("rejected"));
});
