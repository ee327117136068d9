// The state of a program's bindings, and the calls that generated code makes. internal/bind/script writes that code.
/** @import { Guest } from "../guest.js" */
/** @import { Binding, Driver, Layout } from "../types.js" */

// The layout of the glue's state, in internal/bind/glue/text/state.c.
const stateWhat = 4, stateScratch = 32, scratchSize = 16384;

/** Who owns the memory that a stored value points to. Package bind in Go has the same four. */
export const lend = 0, hand = 1, give = 2, update = 3;
/** Is lend, and copies no objects. C++ could not destroy half an object, so a real one is rehearsed first. */
export const rehearse = -1;

/** A C++ exception that has left a function. */
export class Exception extends Error {
  /**
   * @param {string} func
   * @param {string} type
   * @param {string} what
   */
  constructor(func, type, what) {
    super(`${func} threw ${type}${what && `: ${what}`}`);
    this.type = type;
    this.what = what;
  }
}

/**
 * @param {Guest} guest
 * @param {Driver} driver
 * @param {Layout} layout
 * @returns {Binding}
 */
export function newBinding(guest, driver, layout) {
  const state = guest.exports.__emterp_bind?.() ?? 0, top = state + stateScratch;
  return (guest.binding = {
    guest, ...driver, ...layout, state, top, end: state && top + scratchSize, undo: [], mode: lend, depth: 0, failure: undefined,
    lives: new Map(), callbacks: new Map(), kept: [], lastLent: 0, impatient: 0, classes: [],
  });
}

/**
 * Ends a call, and undoes all that it has noted since it began.
 * @param {Binding} b
 * @param {number} top
 * @param {number} mark
 */
export function leave(b, top, mark) {
  b.mode = b.depth = lend;
  while (b.undo.length > mark) {
    const undo = b.undo.pop();
    if (!b.failure) undo?.();
  }
  b.top = top;
}

/**
 * Ends the program, whose stack and data are in an unknown state.
 * @param {Binding} b
 * @param {unknown} error
 */
export function trap(b, error) {
  b.abort(error);
  return b.failure;
}

/** @type {Record<string, string>} */
const builtInTypes = { i: "int", j: "unsigned int", l: "long", d: "double", b: "bool", PKc: "char const*" };

/**
 * @param {Binding} b
 * @param {string} func
 */
export function exception({ guest, state }, func) {
  const mangled = guest.text(guest.u32(state)), what = guest.u32(state + stateWhat), names = [];
  for (let rest = mangled.replace(/^N?(St)?/, (_, std) => (std ? "3std" : "")), found; (found = /^\d+/.exec(rest)); ) {
    const end = found[0].length + Number(found[0]);
    names.push(rest.slice(found[0].length, end));
    rest = rest.slice(end);
  }
  const type = names.filter((name) => !/^__\d/.test(name)).join("::") || (builtInTypes[mangled] ?? mangled);
  return new Exception(func, type, what ? guest.text(what) : "");
}

/**
 * Calls an export at once, though it has a way to wait. Taking that is then a trap.
 * @param {Binding} b
 * @param {string} entry
 * @param {unknown[]} args
 */
export function callNow(b, entry, ...args) {
  const { guest, mode, depth } = b, { nested } = guest;
  if (b.failure) throw b.failure;
  guest.nested = true;
  b.mode = lend; // it may call back in the middle of a value
  try {
    return guest.exports[entry](...args);
  } catch (error) {
    throw trap(b, error);
  } finally {
    guest.nested = nested;
    b.mode = mode;
    b.depth = depth;
  }
}

/**
 * Calls a function that is for the bindings' own use, and that makes something.
 * @param {Binding} b
 * @param {string} entry
 * @param {number[]} args
 */
export function make(b, entry, ...args) {
  if (b.mode === rehearse) return 0;
  const address = callNow(b, entry, ...args) >>> 0;
  if (b.guest.u32(b.state)) throw exception(b, "copying a value");
  return address;
}

/**
 * Runs start, and keeps what it has lent until its continuation has run.
 * @template T
 * @param {Binding} b
 * @param {() => [T, (result: any) => unknown]} start
 * @returns {[T, (result: unknown) => unknown]}
 */
export function inTwoParts(b, start) {
  const { top, undo } = b, mark = undo.length;
  b.top = b.end; // other calls use the scratch memory meanwhile
  try {
    const [value, finish] = start(), held = undo.splice(mark);
    return [value, (result) => {
      const { top } = b, mark = undo.length;
      for (const step of held) undo.push(step);
      try {
        return finish(result);
      } finally {
        leave(b, top, mark);
      }
    }];
  } finally {
    leave(b, top, mark);
  }
}

/**
 * Calls a function that may wait. Its results are read before anything else runs.
 * @param {Binding} b
 * @param {string} entry
 * @param {string} func its name in the source
 * @param {() => [unknown[], (result: any) => unknown]} lower gives the arguments, and what takes the result
 */
export function callLater(b, entry, func, lower) {
  // It would run only after the callback's caller had gone on.
  if (b.impatient && !b.failure) throw new Error(`${func} gives a promise, which a callback cannot wait for: bind with --sync ${func}, or with --async-callbacks`);
  return b.whenStopped(async () => {
    const [args, lift] = inTwoParts(b, lower);
    const outcome = await b.call(entry, args, (result) => {
      try {
        return { value: lift(result) };
      } catch (error) {
        return { error };
      }
    });
    if ("error" in outcome) throw outcome.error;
    return outcome.value;
  });
}

/**
 * Follows a call that was made at once, and may have left output or work behind. One turn serves many calls.
 * @param {Binding} b
 */
export function followUp(b) {
  b.followingUp ??= Promise.resolve().then(() => {
    b.followingUp = undefined;
    return b.afterCall();
  }).catch(() => {}); // the next call gives the reason
}
