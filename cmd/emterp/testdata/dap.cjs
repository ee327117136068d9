// Drives emterp dap with VS Code's test client. The arguments are examples/scores/scores.c and a scratch folder.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const [program, scratch] = process.argv.slice(2);
const threadId = 1;

async function session(use) {
  const client = new DebugClient("emterp", "dap", "emterp");
  client.defaultTimeout = 120000;
  await client.start();
  client.move = async (request, reason, line) =>
    (await Promise.all([client.assertStoppedLocation(reason, { line }), client[request]({ threadId })]))[0].body.stackFrames;
  client.value = async (expression, frameId) => (await client.evaluateRequest({ expression, frameId })).body.result;
  client.children = async (variablesReference, more) => (await client.variablesRequest({ variablesReference, ...more })).body.variables;
  await use(client);
  await client.stop();
}

function source(name, text) {
  fs.writeFileSync(path.join(scratch, name), text);
  return path.join(scratch, name);
}

async function bothWays(client) {
  let printed = "";
  client.on("output", ({ body }) => (printed += body.category === "stdout" ? body.output : ""));
  await client.hitBreakpoint({ program }, { path: program, line: 20 });
  const set = await client.setBreakpointsRequest({ source: { path: program }, breakpoints: [{ line: 19, condition: "round == 3" }, { line: 99 }] });
  assert.deepEqual(set.body.breakpoints.map((b) => b.verified), [true, false]);
  const frames = await client.move("continueRequest", "breakpoint", 19);
  assert.deepEqual(frames.slice(0, 2).map((f) => [f.name, f.line, f.source.path]), [["play_round", 19, program], ["main", 29, program]]);
  assert.match((await client.sourceRequest({ sourceReference: frames.at(-1).source.sourceReference })).body.content, /call /);

  const [locals, globals] = (await client.scopesRequest({ frameId: frames[0].id })).body.scopes;
  assert.deepEqual((await client.children(locals.variablesReference)).map((v) => [v.name, v.value, v.type]), [["round", "3", "int"], ["i", "0", "int"]]);
  const players = (await client.children(globals.variablesReference)).find((v) => v.name === "players");
  const [second] = await client.children(players.variablesReference, { filter: "indexed", start: 1, count: 1 });
  assert.deepEqual((await client.children(second.variablesReference)).map((v) => v.value), ['"Comet\\000\\000"', "22"]);
  assert.equal(await client.value("round * 2", frames[1].id), "6");
  await assert.rejects(client.value("nothing"), /no symbol/);
  await assert.rejects(client.customRequest("unheardOf"));
  const { dataId } = (await client.dataBreakpointInfoRequest({ variablesReference: second.variablesReference, name: "score" })).body;

  await client.setBreakpointsRequest({ source: { path: program }, breakpoints: [] });
  await client.move("nextRequest", "step", 18);
  await client.move("stepBackRequest", "step", 19);
  await client.move("stepOutRequest", "step", 28);
  await client.move("stepInRequest", "step", 29);
  await client.move("stepInRequest", "step", 18);
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId }] });
  await client.move("reverseContinueRequest", "data breakpoint", 19);
  assert.equal(await client.value("players[1].score"), "22");
  await client.setDataBreakpointsRequest({ breakpoints: [] });
  await client.move("reverseContinueRequest", "entry", 25);
  const [exited] = await Promise.all([client.waitForEvent("exited"), client.waitForEvent("terminated"), client.continueRequest({ threadId })]);
  assert.equal(exited.body.exitCode, 0);
  assert.equal(printed, "0: 200\n1: 33\n2: 240\n");
}

async function whileRunning(client) {
  const spin = source("spin.c", '#include <stdio.h>\nint main(int n, char **words) {\n  puts(words[1]);\n  for (;;) n++;\n}\n');
  await Promise.all([client.configurationSequence(), client.launch({ program: spin, args: ["héllo"] }), client.assertOutput("stdout", "héllo\n")]);
  await client.setFunctionBreakpointsRequest({ breakpoints: [{ name: "main" }] });
  await assert.rejects(client.value("n"), /running/);
  await client.move("pauseRequest", "pause", 4);
  await client.move("reverseContinueRequest", "breakpoint", 3);
}

async function failures(client) {
  await assert.rejects(client.launch({ program: path.join(scratch, "absent.c") }), /absent/);
  source("null.c", "int main(void) {\n  int *p = 0;\n  return *p;\n}\n");
  await Promise.all([
    client.configurationSequence(),
    client.launchRequest({ program: "null.c", cwd: scratch, flags: ["-DUNUSED"], stopOnEntry: true }),
    client.assertStoppedLocation("entry", { line: 2 }),
  ]);
  await client.move("continueRequest", "exception", 3);
  assert.match((await client.exceptionInfoRequest({ threadId })).body.description, /null pointer dereference/);
}

async function throwing(client) {
  const program = source("throw.cpp", "int fail() {\n  throw 7;\n}\nint main() {\n  try {\n    fail();\n  } catch (int n) {\n    return n - 7;\n  }\n}\n");
  const configured = client.waitForEvent("initialized")
    .then(() => client.setExceptionBreakpointsRequest({ filters: ["throw"] }))
    .then(() => client.configurationDoneRequest());
  const [stopped] = await Promise.all([client.waitForEvent("stopped"), configured, client.launch({ program })]);
  assert.equal(stopped.body.reason, "exception");
  assert.equal((await client.exceptionInfoRequest({ threadId })).body.description, "an exception is thrown");
  const { stackFrames } = (await client.stackTraceRequest({ threadId })).body;
  assert.deepEqual(stackFrames.filter((f) => f.source.path === program).map((f) => [f.name, f.line]), [["fail", 2], ["main", 6]]);
  await client.setExceptionBreakpointsRequest({ filters: [] });
  await Promise.all([client.waitForEvent("stopped"), client.reverseContinueRequest({ threadId })]);
  const [exited] = await Promise.all([client.waitForEvent("exited"), client.continueRequest({ threadId })]);
  assert.equal(exited.body.exitCode, 0);
}

async function threads(client) {
  const deadlock = path.join(program, "../../../testdata/deadlock.c");
  const [stopped] = await Promise.all([client.waitForEvent("stopped"), client.configurationSequence(), client.launch({ program: deadlock })]);
  assert.match(stopped.body.text, /deadlock/);
  assert.deepEqual((await client.threadsRequest()).body.threads.map((t) => t.name), ["main", "thread 2", "thread 3"]);
  const ownFrame = async (threadId) => (await client.stackTraceRequest({ threadId })).body.stackFrames.find((f) => f.source.path === deadlock);
  const frames = [await ownFrame(1), await ownFrame(2), await ownFrame(3)];
  assert.deepEqual(frames.map((f) => f.line), [21, 12, 12]);
  assert.match(await client.value("name", frames[1].id), /"forwards"/);
  assert.match(await client.value("name", frames[2].id), /"backwards"/);
  const [stepped] = await Promise.all([client.waitForEvent("stopped"), client.stepBackRequest({ threadId: 2 })]);
  assert.equal(stepped.body.threadId, 2);
  await Promise.all([client.waitForEvent("stopped"), client.reverseContinueRequest({ threadId: 2 })]);
  assert.deepEqual((await client.threadsRequest()).body.threads.map((t) => t.name), ["main"]);
}

async function withoutDebugging(client) {
  const program = source("trap.c", "int main(void) {\n  __builtin_trap();\n}\n");
  const [exited] = await Promise.all([
    client.waitForEvent("exited"), client.waitForEvent("terminated"), client.assertOutput("stderr", "emterp: "),
    client.configurationSequence(), client.launch({ program, noDebug: true, stopOnEntry: true }),
  ]);
  assert.equal(exited.body.exitCode, 134);
}

async function urisAndInstructions(client) {
  const uri = pathToFileURL(source("two words é.c", "int less(int n) {\n  return n - 1;\n}\nint main(void) {\n  int n = less(0);\n  return n;\n}\n")).href;
  await client.initializeRequest({ adapterID: "emterp", pathFormat: "uri" });
  await client.launchRequest({ program: uri });
  const set = await client.setBreakpointsRequest({ source: { path: uri }, breakpoints: [{ line: 5 }] });
  assert.equal(set.body.breakpoints[0].verified, true);
  const [first] = await client.move("configurationDoneRequest", "breakpoint", 5);
  assert.equal(first.source.path, uri);
  await client.setBreakpointsRequest({ source: { path: uri }, breakpoints: [] });

  const functionsUntil = async (request, line) => {
    const names = new Set();
    for (let top = {}; top.line !== line; names.add(top.name)) {
      await Promise.all([client.waitForEvent("stopped"), client[request]({ threadId, granularity: "instruction" })]);
      [top] = (await client.stackTraceRequest({ threadId })).body.stackFrames;
    }
    return [...names];
  };
  assert.deepEqual(await functionsUntil("nextRequest", 6), ["main"]);
  await client.move("stepBackRequest", "step", 5);
  assert.deepEqual(await functionsUntil("stepInRequest", 6), ["main", "less"]);
  for (let back = 0; back < 4; back++) assert.deepEqual(await functionsUntil("stepBackRequest", 5), ["main"]);
  const [exited] = await Promise.all([client.waitForEvent("exited"), client.continueRequest({ threadId })]);
  assert.equal(exited.body.exitCode, 255);
}

async function breakpointDuringNext(client) {
  const program = source("nap.c", '#include <stdio.h>\n#include <unistd.h>\nint main(void) {\n  puts("napping"), sleep(1);\n  puts("awake");\n  return 0;\n}\n');
  await Promise.all([client.configurationSequence(), client.launch({ program, stopOnEntry: true }), client.assertStoppedLocation("entry", { line: 4 })]);
  const set = client.assertOutput("stdout", "napping")
    .then(() => client.setBreakpointsRequest({ source: { path: program }, breakpoints: [{ line: 6 }] }));
  await Promise.all([client.move("nextRequest", "step", 5), set]);
  await client.move("continueRequest", "breakpoint", 6);
}

(async () => {
  for (const use of [bothWays, whileRunning, failures, throwing, threads, withoutDebugging, urisAndInstructions, breakpointDuringNext]) await session(use);
  console.log("passed");
})().catch((error) => {
  console.error(error);
  process.exit(1);
});
