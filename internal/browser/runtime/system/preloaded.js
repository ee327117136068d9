// The files of --preload-file, in the form that files.go describes. Snapshots refer to their contents, and do not hold them.
/** @import { Guest } from "../guest.js" */
import { preloadedAddress, preloadedSize } from "../build.js";
import { progressOf, request } from "../download.js";
import { loadValue, storeValues } from "./database.js";
import { directory, plant, regular } from "./tree.js";

const area = "preloaded", headerSize = 4;

const newPreloaded = () => ({ contents: new Uint8Array() });

/** @param {Guest} guest */
export const preloadedOf = (guest) => guest.cached(newPreloaded);

/** @param {ReadableStream<Uint8Array<ArrayBuffer>>} packed */
const unpack = (packed) => new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();

/**
 * A program has one place for its copy, so a new build replaces the old. Without a usable copy, the file is fetched.
 * @param {Guest} guest
 */
async function fetchOnce(guest) {
  const address = preloadedAddress(), progress = guest.cached(progressOf), copy = await loadValue(area, "").catch(() => {});
  if (copy?.path === address.pathname) return unpack(progress.count(new Response(copy.packed), preloadedSize));
  const packed = await new Response(progress.count(await request(address), preloadedSize)).arrayBuffer();
  const data = await unpack(new Blob([packed]).stream()).catch(() => {
    throw new Error(`${address} is damaged: copy it to the server again`);
  });
  await storeValues(area, [["", { path: address.pathname, packed }]]).catch(() => {});
  return data;
}

/** @type {(guest: Guest, isNewTree: boolean) => Promise<void>} */
export async function preload(guest, isNewTree) {
  const data = await fetchOnce(guest), indexSize = new DataView(data).getUint32(0, true);
  preloadedOf(guest).contents = new Uint8Array(data, headerSize + indexSize);
  if (!isNewTree) return;
  let packed = 0;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(new Uint8Array(data, headerSize, indexSize)))) {
    if (size === undefined) plant(guest, path, directory);
    else Object.assign(plant(guest, path, regular), { packed, size });
    packed += size ?? 0;
  }
}
