// What the JavaScript of EM_ASM and EM_JS can use, under Emscripten's names. inline.go puts those in its scope.
/** @import { Guest } from "./guest.js" */
/** @import { Provider } from "./types.js" */
import { exportNames } from "./build.js";
import { Exit } from "./guest.js";
import { callOut } from "./supplied.js";

/** @typedef {(Module: object) => ((...args: any[]) => unknown)[]} Scripts */

const viewTypes = {
  HEAP8: Int8Array, HEAPU8: Uint8Array, HEAP16: Int16Array, HEAPU16: Uint16Array, HEAP32: Int32Array, HEAPU32: Uint32Array,
  HEAP64: BigInt64Array, HEAPU64: BigUint64Array, HEAPF32: Float32Array, HEAPF64: Float64Array,
};

/** @type {Record<string, string>} */
const accessors = { i1: "Int8", i8: "Int8", i16: "Int16", i32: "Int32", i64: "BigInt64", float: "Float32", double: "Float64" };

/**
 * @param {Guest} guest
 * @param {(name: string, ...args: unknown[]) => any} call
 */
function helpers(guest, call) {
  const encode = (/** @type {string} */ text) => new TextEncoder().encode(text);
  /** @type {(text: string, address: number, room: number) => number} */
  const stringToUTF8 = (text, address, room) => {
    if (room <= 0) return 0;
    const { written } = new TextEncoder().encodeInto(text, guest.bytes.subarray(address >>> 0).subarray(0, room - 1));
    guest.bytes[(address >>> 0) + written] = 0;
    return written;
  };
  const newBytes = (/** @type {ArrayLike<number>} */ bytes) => {
    const address = call("malloc", bytes.length) >>> 0;
    if (address) guest.bytes.set(bytes, address);
    return address;
  };
  const stringToNewUTF8 = (/** @type {string} */ text) => newBytes(encode(`${text}\0`));
  /** @type {(address: number, most?: number) => string} */
  const UTF8ToString = (address, most = Infinity) => {
    const bytes = guest.bytes.subarray(address >>> 0, (address >>> 0) + most), end = bytes.indexOf(0);
    return address ? guest.text(address, end < 0 ? bytes.length : end) : "";
  };
  /** @type {(name: string, result: string | null, types?: string[], args?: any[]) => unknown} */
  const ccall = (name, result, types = [], args = []) => {
    const isCopied = (/** @type {number} */ i) => types[i] === "string" || types[i] === "array";
    const values = args.map((value, i) => (!isCopied(i) || value === null ? value : newBytes(types[i] === "string" ? encode(`${value}\0`) : value)));
    const returned = call(name, ...values), converted = result === "string" ? UTF8ToString(returned) : result === "boolean" ? Boolean(returned) : returned;
    values.forEach((value, i) => isCopied(i) && call("free", value));
    return converted;
  };
  /** @type {(verb: string, type: string, ...args: unknown[]) => unknown} */
  const access = (verb, type, ...args) => /** @type {any} */ (guest.view)[verb + (accessors[type] ?? "Uint32")](...args, true);
  const printer = (/** @type {"stdout" | "stderr"} */ stream) => (/** @type {unknown[]} */ ...values) => {
    const text = values.map(String).join(" ");
    if (guest.options[stream]) guest.options[stream](`${text}\n`);
    else console[stream === "stdout" ? "log" : "error"](text);
  };
  return {
    UTF8ToString, stringToUTF8, stringToNewUTF8, allocateUTF8: stringToNewUTF8, ccall, out: printer("stdout"), err: printer("stderr"),
    lengthBytesUTF8: (/** @type {string} */ text) => encode(text).length,
    getValue: (/** @type {number} */ address, type = "i8") => access("get", type, address >>> 0),
    setValue: (/** @type {number} */ address, /** @type {unknown} */ value, type = "i8") => access("set", type, address >>> 0, value),
    /** @type {(name: string, result: string | null, types?: string[]) => (...args: any[]) => unknown} */
    cwrap: (name, result, types) => (...args) => ccall(name, result, types, args),
  };
}

/** @param {Guest} guest */
function makeScope(guest) {
  /** @type {Record<string, any>} */
  const Module = guest.options.Module ?? {};
  // Growth of the memory empties every view of it.
  for (const [name, View] of Object.entries(viewTypes)) {
    let view = new View(0);
    Object.defineProperty(Module, name, { configurable: true, get: () => (view.length ? view : (view = new View(guest.bytes.buffer))) });
  }
  /** @type {(name: string, ...args: unknown[]) => unknown} */
  const call = (name, ...args) => {
    const { nested } = guest, exported = guest.exports[name];
    if (!exported) throw new Error(`the program does not export ${name}: mark it EMSCRIPTEN_KEEPALIVE`);
    guest.nested = true;
    try {
      return exported(...args);
    } catch (reason) {
      // The caller may be a handler of the page's events, with no stack of the program's to unwind.
      if (reason instanceof Exit || reason instanceof WebAssembly.RuntimeError) scope.end(reason);
      throw reason;
    } finally {
      guest.nested = nested;
    }
  };
  for (const name of exportNames) Module[`_${name}`] = call.bind(null, name);
  Object.assign(Module, helpers(guest, call));
  /** @type {ReturnType<Scripts> | undefined} */
  let functions;
  const scope = {
    Module,
    /** @type {(reason: unknown) => void} ends the program. Its loader supplies it. */
    end: () => {},
    /** @type {(scripts: Scripts, index: number) => (...args: any[]) => unknown} */
    find: (scripts, index) => /** @type {() => unknown} */ ((functions ??= scripts(Module))[index]),
  };
  return scope;
}

/** @param {Guest} guest */
export const scopeOf = (guest) => guest.cached(makeScope);

/** @type {(scripts: Scripts, index: number) => Provider} */
export const inline = (scripts, index) => (guest, ...args) => scopeOf(guest).find(scripts, index)(...args);

/** @type {(scripts: Scripts, index: number) => Provider} */
export const inlineAsync = (scripts, index) => (guest, ...args) => callOut(guest, () => scopeOf(guest).find(scripts, index)(...args));

/**
 * EM_ASM passes its arguments as an array of doubles.
 * @type {(scripts: Scripts, index: number) => Provider}
 */
export const inlineCode = (scripts, index) => (guest, count, args) =>
  scopeOf(guest).find(scripts, index)(...new Float64Array(guest.bytes.buffer, args >>> 0, count));
