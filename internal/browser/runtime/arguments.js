// Lets the callers of an ES module's exports pass strings and bytes where C takes a pointer.
/** @import { Guest } from "./guest.js" */

/**
 * Copies such arguments into the program's heap for the time of a call, and the bytes back afterwards.
 * @param {Guest} guest
 * @param {unknown[]} args
 * @param {(values: unknown[]) => Promise<unknown>} call
 */
export async function withCopies(guest, args, call) {
  const { malloc, free } = guest.exports;
  const copies = args.map((value) => {
    const bytes = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
    if (!ArrayBuffer.isView(bytes)) return undefined;
    if (!malloc) throw new Error("the program does not export malloc, so it can be given only numbers");
    // Growth would empty a view of the program's own memory.
    if (bytes.buffer === guest.bytes.buffer) return { address: bytes.byteOffset };
    const original = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength), address = malloc(original.length || 1) >>> 0;
    if (!address) throw new Error("the program has no memory left for an argument");
    guest.bytes.set(original, address);
    return { address, original };
  });
  const result = await call(args.map((value, i) => copies[i]?.address ?? value));
  for (const copy of copies) {
    if (!copy?.original) continue;
    copy.original.set(guest.slice(copy.address, copy.original.length));
    free(copy.address);
  }
  return result;
}
