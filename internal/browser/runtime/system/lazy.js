// The files of --lazy-file, which are fetched by range as they are read.
/** @import { Guest } from "../guest.js" */
/** @import { Node } from "./types.js" */
import { lazyFiles } from "../build.js";
import { request } from "../download.js";
import { blocked, EIO } from "./errno.js";
import { plant, regular, treeOf } from "./tree.js";
import { gather, scatter, totalSize } from "./vectors.js";
import { warn } from "./warning.js";

const blockSize = 256 << 10, partialContent = 206;
// In blocks: 16 MiB for one read, 4 MiB ahead of it, and 32 MiB in all.
const maxRead = 64, maxAhead = 16, maxCached = 128;

/**
 * @typedef {object} Source
 * @property {string} path
 * @property {URL} address
 * @property {number} [size]
 * @property {string | null} [version] the server's, when it first answered
 * @property {Map<number, Uint8Array>} blocks with the one that was used longest ago first
 * @property {boolean} [isWhole] is true once a server has ignored a range, and sent everything
 * @property {number} next the block after the last that was fetched
 * @property {number} ahead how many blocks to fetch beyond a read that begins there
 */

/** @returns {Source[]} */
const newSources = () => lazyFiles().map(([path, address, size]) => ({ path, address, size, blocks: new Map(), next: 0, ahead: 0 }));

/**
 * Another site's Content-Range is hidden unless it says otherwise, but its Content-Length is not.
 * @type {(source: Source, response: Response) => Promise<number>}
 */
async function fullSize({ address, size }, { headers }) {
  const text = /\/(\d+)$/.exec(headers.get("Content-Range") ?? "")?.[1] ?? size ?? (await request(address, { method: "HEAD" })).headers.get("Content-Length");
  if (text === null) throw new Error(`${address} does not tell its size`);
  return Number(text);
}

/** @type {(source: Source, first: number, count: number) => Promise<void>} */
async function fetchBlocks(source, first, count) {
  const { address, blocks } = source, end = Math.min((first + count) * blockSize, source.size ?? Infinity);
  const response = await request(address, { headers: { Range: `bytes=${first * blockSize}-${end - 1}` } });
  const data = new Uint8Array(await response.arrayBuffer()), isWhole = response.status !== partialContent;
  const size = isWhole ? data.length : await fullSize(source, response), version = response.headers.get("Last-Modified");
  if ((source.size ??= size) !== size || (source.version ??= version) !== version) throw new Error(`${address} has changed`);
  if (!isWhole && data.length !== Math.min(end, size) - first * blockSize) throw new Error(`${address} has sent another range than was asked for`);
  for (let at = 0, block = isWhole ? 0 : first; at < data.length; at += blockSize, block++) {
    blocks.delete(block);
    blocks.set(block, data.slice(at, at + blockSize));
  }
  source.next = first + count;
  source.isWhole ||= isWhole;
  for (const block of blocks.keys()) {
    if (!source.isWhole && blocks.size > maxCached) blocks.delete(block);
  }
}

/**
 * A file whose size the build does not know is asked for its first block.
 * @type {(guest: Guest, isNewTree: boolean) => Promise<void>}
 */
export async function mountLazyFiles(guest, isNewTree) {
  const sources = guest.cached(newSources);
  await Promise.all(sources.map((source) => source.size ?? fetchBlocks(source, 0, 1)));
  if (isNewTree) sources.forEach(({ path, size }, lazy) => Object.assign(plant(guest, path, regular), { lazy, size }));
  for (const { lazy, size } of treeOf(guest).nodes.values()) {
    const source = sources[lazy ?? -1];
    if (source && source.size !== size) throw new Error(`the lazy file ${source.path} has changed since the snapshot: start the program anew`);
  }
}

/** @type {(guest: Guest, source: Source, first: number, count: number) => void} */
function awaitBlocks(guest, source, first, count) {
  const outcome = guest.await(() => {
    source.ahead = first && first === source.next ? Math.min(2 * source.ahead + 1, maxAhead) : 0;
    return fetchBlocks(source, first, count + source.ahead).then(() => true, (error) => warn(guest, `reading the lazy file ${source.path}`, error));
  });
  if (!outcome) throw blocked;
  if (!outcome.value) throw EIO;
}

/** @type {(guest: Guest, node: Node, buffers: Uint8Array[], offset: number) => number} */
export function readLazy(guest, node, buffers, offset) {
  const source = /** @type {Source} */ (guest.cached(newSources)[node.lazy ?? 0]), { blocks } = source;
  const size = Math.min(totalSize(buffers), node.size - offset, maxRead * blockSize);
  if (size <= 0) return 0;
  const first = Math.floor(offset / blockSize), end = Math.ceil((offset + size) / blockSize), pieces = [];
  for (let block = first; block < end; block++) {
    let data;
    while (!(data = blocks.get(block))) awaitBlocks(guest, source, block, end - block);
    blocks.delete(block);
    blocks.set(block, data);
    pieces.push(data);
  }
  return scatter(buffers, gather(pieces, size, offset % blockSize));
}
