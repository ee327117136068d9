// The stored form of a stopped program, which docs/formats.md describes.
/** @import { Guest } from "./guest.js" */
/** @import { State } from "./types.js" */
import { build } from "./build.js";

const magic = 0x57544d45, version = 1, headerSize = 12;

/** @typedef {{ id: string, state: State, globals: unknown[], memory: Uint8Array }} Snapshot */

/**
 * @param {BlobPart[]} parts
 * @param {CompressionStream | DecompressionStream} coder
 */
const code = async (parts, coder) => new Uint8Array(await new Response(new Blob(parts).stream().pipeThrough(coder)).arrayBuffer());

/**
 * Copies the state before it returns.
 * @param {Guest} guest
 */
export function save(guest) {
  if (guest.state.threads.some(({ tasks }) => tasks.some(({ stack }) => stack.pending?.wait.promised))) {
    throw new Error("the program waits for a promise of JavaScript's, which cannot be saved: save when that has settled");
  }
  /** @type {Snapshot} */
  const snapshot = {
    id: build.id,
    state: { ...guest.state, clock: guest.now() },
    globals: guest.globals,
    memory: guest.bytes,
  };
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const arrays = [];
  // What JSON lacks becomes an object whose one key begins with $.
  const json = new TextEncoder().encode(JSON.stringify(snapshot, (_, value) => {
    if (value instanceof Uint8Array) return { $bytes: (arrays[arrays.length] = /** @type {Uint8Array<ArrayBuffer>} */ (value)).length };
    if (value instanceof Map) return { $map: [...value] };
    if (typeof value === "bigint") return { $bigint: String(value) };
    return typeof value === "number" && !isFinite(value) ? { $number: String(value) } : value;
  }));
  return code([new Uint32Array([magic, version, json.length]), json, ...arrays], new CompressionStream("gzip"));
}

/**
 * @param {Uint8Array} file
 * @returns {Promise<Snapshot>}
 */
export async function open(file) {
  const bytes = await code([new Uint8Array(file)], new DecompressionStream("gzip")).catch(() => new Uint8Array());
  const [start, found, size = 0] = new Uint32Array(bytes.buffer, 0, bytes.length < headerSize ? 0 : 3);
  const notWhole = new Error("that is not a whole snapshot from a browser");
  if (start !== magic) throw notWhole;
  if (found !== version) throw new Error(`the snapshot has version ${found} of the format: open it with the build that saved it`);
  let at = headerSize + size;
  if (at >= bytes.length) throw notWhole;
  let snapshot;
  try {
    snapshot = JSON.parse(new TextDecoder().decode(bytes.subarray(headerSize, at)), (_, value) => {
      if (value?.$bytes !== undefined) return bytes.slice(at, (at += value.$bytes));
      if (value?.$map) return new Map(value.$map);
      return value?.$bigint ? BigInt(value.$bigint) : value?.$number ? Number(value.$number) : value;
    });
  } catch {
    throw notWhole;
  }
  if (at !== bytes.length) throw notWhole;
  if (snapshot.id !== build.id) throw new Error("the snapshot is of another program, or of another build of it: open it with the one that saved it");
  snapshot.state.copies++;
  return snapshot;
}

/**
 * @param {Guest} guest
 * @param {Snapshot} snapshot
 */
export function restore(guest, { globals, memory }) {
  guest.exports.memory.grow((memory.length - guest.bytes.length) / 65536);
  guest.bytes.set(memory);
  guest.globals = globals;
  guest.wake();
}
