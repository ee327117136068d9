// Downloads and storage, for emscripten_wget, emscripten_idb_load and their kin.
/** @import { Guest } from "../guest.js" */
/** @import { Moment } from "../timers.js" */
/** @import { Provider } from "../types.js" */
import { clearArea, hasDatabase, loadValue, storeValues } from "../system/database.js";
import { Downloader } from "../system/network.js";
import { warn } from "../system/warning.js";
import { addTimer, dispatch, loopOf, nextDue } from "../timers.js";

// The operations, as the C runtime numbers them.
const download = 0, load = 1, store = 2, exists = 4, clear = 5;
const failure = -1, maxTransfers = 16384, maxNameSize = 16384;

/**
 * @typedef {object} Transfer
 * @property {number} operation
 * @property {string} name a URL or a database
 * @property {string} key
 * @property {Uint8Array} [data] what is to be stored, or what has come
 * @property {number} callback is zero for a blocking call
 * @property {number} argument
 * @property {Moment} begun
 * @property {number} [outcome] once it has ended: the size of data, whether the key exists, or failure
 */

/** @type {(guest: Guest) => { byID: Map<number, Transfer>, lastID: number, memory: Map<string, Map<string, Uint8Array>> }} */
const transfersOf = (guest) => guest.part("transfers", () => ({ byID: new Map(), lastID: 0, memory: new Map() }));

/** @type {() => { lastStorage: Promise<void>, downloader?: Downloader }} */
const newWork = () => ({ lastStorage: Promise.resolve() });

/** @param {Guest} guest */
const downloaderOf = (guest) => (guest.cached(newWork).downloader ??= new Downloader(guest.options.allowNet));

/** @type {(guest: Guest, url: string) => Promise<Uint8Array>} */
async function fetchBytes(guest, url) {
  const address = new URL(url, guest.options.baseURL ?? globalThis.document?.baseURI ?? globalThis.location?.href);
  if (address.protocol === "file:") throw new Error("only a web server's files can be fetched");
  return downloaderOf(guest).get(address);
}

/** @type {(guest: Guest, transfer: Transfer) => Promise<Uint8Array | undefined>} gives the value that it has looked up */
async function useStorage(guest, { operation, name, key, data }) {
  const looks = operation === load || operation === exists;
  if (hasDatabase()) {
    const area = `idb ${name}`;
    if (looks) return loadValue(area, key);
    await (operation === clear ? clearArea(area) : storeValues(area, [[key, data]]));
    return undefined;
  }
  const { memory } = transfersOf(guest), values = memory.get(name) ?? new Map();
  memory.set(name, values);
  if (looks) return values.get(key)?.slice();
  if (operation === clear) values.clear();
  else if (data) values.set(key, data.slice());
  else values.delete(key);
  return undefined;
}

/** @type {(guest: Guest, id: number, transfer: Transfer) => Promise<void>} */
async function perform(guest, id, transfer) {
  const { operation, name, key, callback, argument } = transfer;
  /** @type {Uint8Array | undefined} */
  let data;
  let outcome = failure;
  try {
    data = await (operation === download ? fetchBytes(guest, name) : useStorage(guest, transfer));
    outcome = operation <= load ? (data?.length ?? failure) : data ? 1 : 0;
  } catch (error) {
    if (operation !== download) warn(guest, `storage "${name}", key "${key}"`, error);
    else if (!downloaderOf(guest).stopped) warn(guest, `downloading "${name}"`, error);
  }
  Object.assign(transfer, { outcome, data: operation <= load ? data : undefined });
  if (callback) {
    const loop = loopOf(guest), args = [argument, id, outcome], reserved = loop.timers.find(({ transfer: awaited }) => awaited === id);
    loop.expected--;
    if (reserved) Object.assign(reserved, { args, transfer: undefined });
    else addTimer(guest, 0, callback, args);
  }
  guest.wake();
}

/**
 * Storage operations take effect, and end, in the order in which they were called.
 * @type {(guest: Guest, id: number, transfer: Transfer) => void}
 */
function launch(guest, id, transfer) {
  const work = guest.cached(newWork);
  if (transfer.operation === download) perform(guest, id, transfer);
  else work.lastStorage = work.lastStorage.then(() => perform(guest, id, transfer));
}

/**
 * Begins again the transfers that a snapshot has caught in flight.
 * @param {Guest} guest
 */
export function start(guest) {
  for (const [id, transfer] of transfersOf(guest).byID) {
    if (transfer.outcome === undefined) launch(guest, id, transfer);
    else if (transfer.operation === download) downloaderOf(guest).held += transfer.data?.length ?? 0;
  }
}

/** @param {Guest} guest */
export function finish(guest) {
  downloaderOf(guest).stop();
  return guest.cached(newWork).lastStorage;
}

/** @type {Provider} */
export function transfer_start(guest, operation, name, nameSize, key, keySize, data, size, callback, argument) {
  const transfers = transfersOf(guest), loop = loopOf(guest);
  if (operation >>> 0 > clear || nameSize > maxNameSize || keySize > maxNameSize || transfers.byID.size >= maxTransfers) {
    warn(guest, "a transfer is refused", `at most ${maxTransfers} may be pending, with names of at most ${maxNameSize} bytes`);
    return 0;
  }
  /** @type {Transfer} */
  const transfer = {
    operation, name: guest.text(name, nameSize), key: guest.text(key, keySize), callback, argument,
    data: operation === store ? guest.slice(data, size).slice() : undefined, begun: { due: guest.now(), sequence: ++loop.sequence },
  };
  const id = ++transfers.lastID;
  transfers.byID.set(id, transfer);
  if (callback) loop.expected++;
  // A transfer takes no virtual time. Its callback has its turn now, and the loop waits there for the result.
  if (callback && guest.options.virtualTime) addTimer(guest, 0, callback, []).transfer = id;
  launch(guest, id, transfer);
  return id;
}

/** @type {Provider} */
export function transfer_wait(guest, id) {
  const transfer = transfersOf(guest).byID.get(id), { virtualTime } = guest.options;
  if (!transfer) return failure;
  if (!guest.wait.unwound) {
    guest.wait.unwound = true;
    return guest.block(0);
  }
  if (virtualTime && dispatch(guest, transfer.begun, false)) return undefined;
  if (transfer.outcome !== undefined) return transfer.outcome;
  if (virtualTime) return guest.block();
  return dispatch(guest, { due: Infinity, sequence: 0 }, false) || guest.block(nextDue(guest));
}

/** @type {Provider} */
export function transfer_take(guest, id, buffer, room) {
  const { byID } = transfersOf(guest), transfer = byID.get(id), data = transfer?.data?.subarray(0, room >>> 0);
  if (transfer?.operation === download) downloaderOf(guest).held -= transfer.data?.length ?? 0;
  if (data) guest.slice(buffer, data.length).set(data);
  byID.delete(id);
}
