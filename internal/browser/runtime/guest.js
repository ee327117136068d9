// What the providers of imports see of a program: its memory, its clock, its saved state, and how to wait.
/** @import { Options } from "./api.js" */
/** @import { State } from "./types.js" */
import { build } from "./build.js";

export const millisecond = 1e6;
// As in emterp itself: a virtual wall clock starts in the year 2000, and a look at it costs a microsecond.
const virtualEpoch = 946684800000000000n, virtualTick = 1000;

/** Is Guest.wait in an import at which the module cannot unwind. */
const outsideAttempts = {};

/** Ends the program when it is thrown through the module. */
export class Exit {
  /** @param {number} status */
  constructor(status) {
    this.status = status & 255;
  }
}

export class Guest {
  /** @type {any} */
  exports;
  /** Is set in a program that has bindings. */
  binding = /** @type {import("./types.js").Binding} */ (/** @type {unknown} */ (undefined));
  /**
   * What the import that is being tried keeps for its next attempt. It is empty at the first.
   * @type {Record<string, any>}
   */
  wait = outsideAttempts;
  /**
   * Set by an attempt that has not finished: when to try again.
   * @type {number | undefined}
   */
  until;
  /** Asks for the imports that wait to be tried again. The scheduler supplies it. */
  wake = () => {};
  /** Is true while a call from JavaScript cannot wait. */
  nested = false;
  /** The number of promises that imports wait for. */
  promises = 0;
  /** @type {unknown[]} the values of the mutable globals in a new instance, or a new thread */
  firstGlobals = [];
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);
  #started = performance.now();
  #caches = new Map();

  /**
   * @param {Options} options
   * @param {State} state
   */
  constructor(options, state) {
    this.options = options;
    this.state = state;
  }

  /** The memory. Fetch it again after any call into the module, which may grow it. */
  get bytes() {
    if (!this.#bytes.length) {
      this.#bytes = new Uint8Array(this.exports.memory.buffer);
      this.#view = new DataView(this.#bytes.buffer);
    }
    return this.#bytes;
  }

  get view() {
    void this.bytes;
    return this.#view;
  }

  /**
   * Returns a part of the memory, in place.
   * @param {number} address
   * @param {number} size
   */
  slice(address, size) {
    return new Uint8Array(this.bytes.buffer, address >>> 0, size >>> 0);
  }

  /**
   * Reads UTF-8, up to a zero byte unless its size is given.
   * @param {number} address
   * @param {number} [size]
   */
  text(address, size = this.bytes.indexOf(0, address >>> 0) - (address >>> 0)) {
    return new TextDecoder().decode(this.slice(address, size));
  }

  /** @param {number} address */
  u32(address) {
    return this.view.getUint32(address >>> 0, true);
  }

  /**
   * @param {number} address
   * @param {number} value
   */
  put32(address, value) {
    this.view.setUint32(address >>> 0, value, true);
  }

  /**
   * @param {number} address
   * @param {number | bigint} value
   */
  put64(address, value) {
    this.view.setBigInt64(address >>> 0, BigInt(value), true);
  }

  /** The time that loading has taken does not count. */
  startClock() {
    this.#started = performance.now();
  }

  /** The monotonic time, in whole nanoseconds. */
  now() {
    return this.state.clock + (this.options.virtualTime ? 0 : Math.floor((performance.now() - this.#started) * millisecond));
  }

  /** Is now, for imports that show the time to the program. */
  observe() {
    if (this.options.virtualTime) this.state.clock += virtualTick;
    return this.now();
  }

  /** The nanoseconds since 1970. */
  wall() {
    return this.options.virtualTime ? virtualEpoch + BigInt(this.observe()) : BigInt(Date.now()) * BigInt(millisecond);
  }

  /**
   * Ends an attempt at an import, which is tried again at a time, or when the guest is woken.
   * @param {number} [until]
   */
  block(until = Infinity) {
    if (this.wait === outsideAttempts) throw new Error("an import has had to wait, though the build says that it never does: see --imports");
    this.until = until;
  }

  /**
   * Ends an attempt at an import, which is tried again once a function of the program has run.
   * The first attempt cannot do so.
   * @param {number} pointer
   * @param {unknown[]} args
   */
  callBack(pointer, ...args) {
    this.thread.tasks.push({ id: ++this.state.lastID, stack: { entry: pointer, args } });
    this.block(0);
  }

  /** The values of the mutable globals. */
  get globals() {
    return Array.from({ length: build.globals }, (_, i) => this.exports[`$${i}`].value);
  }

  set globals(values) {
    values.forEach((value, i) => (this.exports[`$${i}`].value = value));
  }

  get thread() {
    return /** @type {import("./types.js").Thread} */ (this.state.threads[0]);
  }

  /**
   * Returns the saved state of a family of imports.
   * @template T
   * @param {string} name
   * @param {() => T} make gives plain data
   * @returns {T}
   */
  part(name, make) {
    return (this.state.parts[name] ??= make());
  }

  /**
   * Returns something that is not saved, and is made again after a restore.
   * @template T
   * @param {(guest: Guest) => T} make is also the key
   * @returns {T}
   */
  cached(make) {
    if (!this.#caches.has(make)) this.#caches.set(make, make(this));
    return this.#caches.get(make);
  }

  /**
   * Makes an import wait for a promise. After a restore the work begins again.
   * @template T
   * @param {() => Promise<T>} begin
   * @param {boolean} holdsClock says that virtual time stands still meanwhile
   * @returns {{ value: T } | undefined} nothing if the import must return, to be tried again
   */
  await(begin, holdsClock = true) {
    if (!CAN_WAIT) return void this.block();
    const outcomes = this.cached(promiseOutcomes), { wait } = this;
    if (!outcomes.has(wait)) {
      const settle = (/** @type {object} */ outcome) => {
        outcomes.set(wait, outcome);
        if (holdsClock) this.promises--;
        this.wake();
      };
      outcomes.set(wait, undefined);
      begin().then((value) => settle({ value }), (error) => settle({ error }));
      if (holdsClock) this.promises++;
    }
    const outcome = outcomes.get(wait);
    if (!outcome) return void this.block();
    outcomes.delete(wait);
    if ("error" in outcome) throw outcome.error;
    return outcome;
  }
}

/** @returns {WeakMap<object, any>} */
const promiseOutcomes = () => new WeakMap();
