// What outlasts a visit. All of a site's programs share one store in IndexedDB, whose keys are a program, an area and a name.
import { moduleAddress, outputName } from "../build.js";

const database = "emterp", storeName = "values";

/** @type {Promise<IDBDatabase> | undefined} */
let connection;

/** @returns {Promise<IDBDatabase>} */
const connect = () => (connection ??= new Promise((resolve, reject) => {
  const request = indexedDB.open(database);
  request.onupgradeneeded = () => request.result.createObjectStore(storeName);
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
}));

/** @param {string[]} names */
const key = (...names) => [new URL(outputName, moduleAddress()).pathname, ...names];

/** @param {string} area whose names all come before an array */
const wholeArea = (area) => IDBKeyRange.bound(key(area), [...key(area), []]);

/**
 * Gives the requests' results, once their changes are stored. Transactions take effect in the order in which they are asked for.
 * @type {(mode: IDBTransactionMode, work: (store: IDBObjectStore) => IDBRequest[]) => Promise<any[]>}
 */
async function transact(mode, work) {
  const transaction = (await connect()).transaction(storeName, mode), requests = work(transaction.objectStore(storeName));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return requests.map(({ result }) => result);
}

/** Node has none. */
export const hasDatabase = () => "indexedDB" in globalThis;

/** @type {(area: string, name: string) => Promise<any>} */
export const loadValue = async (area, name) => (await transact("readonly", (store) => [store.get(key(area, name))]))[0];

/** @type {(area: string) => Promise<[string, any][]>} in the order of their names */
export async function loadArea(area) {
  const [keys, values] = await transact("readonly", (store) => [store.getAllKeys(wholeArea(area)), store.getAll(wholeArea(area))]);
  return keys.map((/** @type {string[]} */ [, , name], /** @type {number} */ i) => [name, values[i]]);
}

/**
 * Makes all of the changes or none. A name without a value is deleted.
 * @type {(area: string, changes: [string, unknown][]) => Promise<unknown>}
 */
export const storeValues = (area, changes) =>
  transact("readwrite", (store) => changes.map(([name, value]) => (value === undefined ? store.delete(key(area, name)) : store.put(value, key(area, name)))));

/** @param {string} area */
export const clearArea = (area) => transact("readwrite", (store) => [store.delete(wholeArea(area))]);
