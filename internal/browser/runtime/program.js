// Loads a program, and gives the object through which it is run, called and saved.
/** @import { Options, Program } from "./api.js" */
/** @import { Stack, State } from "./types.js" */
import { withCopies } from "./arguments.js";
import { bind } from "./bound.js";
import { build, exportNames, finishes, imports, moduleAddress, resumes, starts } from "./build.js";
import { progressOf, request } from "./download.js";
import { explain } from "./errors.js";
import { queueEvent } from "./events.js";
import { frameAt } from "./frame.js";
import { contextsOf } from "./gl/context.js";
import { Exit, Guest } from "./guest.js";
import { event_loop } from "./imports/loop.js";
import { scopeOf } from "./inline.js";
import { Scheduler } from "./scheduler.js";
import { open, restore, save } from "./snapshot.js";
import { readFile, writeFile } from "./system/exchange.js";

/** @param {string | Uint8Array} input */
const toBytes = (input) => (typeof input === "string" ? new TextEncoder().encode(input) : new Uint8Array(input));

/** @param {unknown} reason */
const asError = (reason) => (reason instanceof Exit ? new Error(`the program has exited with status ${reason.status}`) : reason);

/**
 * @param {Options} options
 * @returns {State}
 */
const newState = ({ stdin }) => ({
  threads: [{ id: 1, tasks: [], until: 0, globals: [], words: [] }],
  words: [], lastID: 1, clock: 0, idle: 0, copies: 0, input: stdin === undefined ? [] : [toBytes(stdin), null], events: [], parts: {},
});

/**
 * @param {Guest} guest
 * @param {Scheduler} scheduler
 */
async function instantiate(guest, scheduler) {
  // The type is set here, since a file server may not know it.
  const body = guest.cached(progressOf).count(await request(moduleAddress()), build.size);
  const response = new Response(body, { headers: { "Content-Type": "application/wasm" } });
  guest.exports = (await WebAssembly.instantiateStreaming(response, { "": /** @type {any} */ (scheduler.link()) })).instance.exports;
}

/**
 * @param {Options} options
 * @returns {Promise<Program>}
 */
export async function loadProgram(options) {
  const snapshot = options.snapshot && (await open(options.snapshot));
  const guest = new Guest(options, snapshot?.state ?? newState(options)), { state } = guest;
  /** @type {(reason: unknown) => void} */
  let onEnd = () => {};
  /** Gives an Exit or an error, once the program has ended and its files are stored. */
  const ended = new Promise((resolve) => (onEnd = resolve)).then(async (reason) => {
    for (const finish of finishes()) await finish(guest);
    return explain(reason);
  });
  let isOver = false;
  /** @type {Set<(error: unknown) => void>} */
  const unsettled = new Set();
  const failure = ended.then(asError, (error) => error);
  failure.then((error) => unsettled.forEach((reject) => reject(error)));
  const scheduler = new Scheduler(guest, (reason) => {
    isOver = true;
    if (HAS_BINDINGS && guest.binding) guest.binding.failure = asError(reason);
    onEnd(reason);
  });
  await Promise.all([instantiate(guest, scheduler), ...starts().map((start) => start(guest))]);
  const { exports } = guest;
  guest.firstGlobals = guest.globals;
  if (snapshot) {
    restore(guest, snapshot);
    await Promise.all(resumes().map((resume) => resume(guest)));
  }
  if (USES_SCRIPTS) scopeOf(guest).end = (reason) => scheduler.end(reason);

  /**
   * Does something while the program is stopped, unless it has ended.
   * @template T
   * @param {() => Promise<T>} action
   * @returns {Promise<T>}
   */
  const whenStopped = (action) => new Promise((resolve) => {
    scheduler.betweenSteps(() => resolve(isOver ? failure.then((error) => Promise.reject(error)) : action()));
  });

  /** @type {(stack: Stack, take?: (result: unknown) => unknown) => Promise<any>} */
  const perform = (stack, take) => whenStopped(() => new Promise((resolve, reject) => {
    unsettled.add(reject);
    scheduler.add(stack, (result) => {
      unsettled.delete(reject);
      resolve(take ? take(result) : result);
    });
    scheduler.drive();
  }));

  /** @type {(entry: string, args: unknown[], take?: (result: unknown) => unknown) => Promise<any>} */
  async function call(entry, args, take) {
    const result = await perform({ entry, args }, take);
    await afterCall();
    return result;
  }

  async function afterCall() {
    if (exports.__emterp_flush) await perform({ entry: "__emterp_flush", args: [] });
    // Where there is no main to return into the event loop, callbacks that the call has scheduled still run.
    if (IMPORTS.event_loop && !exports._start && !state.threads.some(({ id, tasks }) => id === 1 && tasks.length)) {
      const index = imports().findIndex(([provider]) => provider === event_loop);
      perform({ args: [], pending: { index, args: [], wait: {} } }).catch(() => {}); // run gives the reason
    }
  }

  /** @type {(entry: string, ...args: unknown[]) => Promise<unknown>} */
  const callWithCopies = (entry, ...args) => whenStopped(() => withCopies(guest, args, (values) => call(entry, values)));

  guest.startClock();
  const bound = HAS_BINDINGS && bind(guest, { whenStopped, call, afterCall, abort: (reason) => scheduler.end(reason) });
  if (exports._initialize && !snapshot) await call("_initialize", []);
  if (HAS_BINDINGS && exports.__emterp_construct && !snapshot) await call("__emterp_construct", []);
  return {
    memory: exports.memory,
    exports: HAS_EXPORTS ? Object.fromEntries(exportNames.map((name) => [name, callWithCopies.bind(null, name)])) : {},
    text: (address, size) => guest.text(address, size),
    bytes: (address, size) => guest.slice(address, size),
    async run() {
      if (exports._start) state.main ??= scheduler.add({ entry: "_start", args: [] });
      scheduler.drive();
      const reason = await ended;
      if (reason instanceof Exit) return reason.status;
      throw reason;
    },
    write(input) {
      state.input.push(input === null ? null : toBytes(input));
      guest.wake();
    },
    writeFile(path, data) {
      if (HAS_FILES) writeFile(guest, path, data);
    },
    readFile: (path) => (HAS_FILES ? readFile(guest, path) : undefined),
    send(event) {
      if (IMPORTS.sdl_poll) queueEvent(state.events, event);
      guest.wake();
    },
    screen: () => (IMPORTS.sdl_present ? frameAt(guest, state.parts.sdl?.screen) : undefined),
    save: () => whenStopped(async () => {
      if (IMPORTS.context_create && contextsOf(guest).all.size) throw new Error("a program with an OpenGL context cannot be saved");
      return save(guest);
    }),
    stop: () => scheduler.betweenSteps(() => scheduler.end(new Error("the program was stopped"))),
    ...(HAS_BINDINGS && bound),
  };
}
