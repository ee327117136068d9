// Save and Restore: one snapshot that the browser keeps, and any number in files.
/** @import { Request, View } from "./protocol.js" */
import { build } from "../build.js";
import { update } from "./dom.js";

const store = "snapshots";

/**
 * Gives the request's result once it is on the disk.
 * @param {IDBTransactionMode} mode
 * @param {(snapshots: IDBObjectStore, key: string) => IDBRequest} ask
 * @returns {Promise<any>}
 */
const inStore = (mode, ask) => new Promise((resolve, reject) => {
  const opening = indexedDB.open("emterp-snapshots");
  opening.onupgradeneeded = () => opening.result.createObjectStore(store);
  opening.onerror = () => reject(opening.error);
  opening.onsuccess = () => {
    const transaction = opening.result.transaction(store, mode);
    const request = ask(transaction.objectStore(store), new URL(".", import.meta.url) + build.name);
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
    opening.result.close();
  };
});

/** @param {Uint8Array<ArrayBuffer>} snapshot */
function download(snapshot) {
  const href = URL.createObjectURL(new Blob([snapshot]));
  Object.assign(document.createElement("a"), { href, download: `${build.name}.snap` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Uint8Array} snapshot */
async function remember(snapshot) {
  await inStore("readwrite", (snapshots, key) => snapshots.put(snapshot, key));
  update("restore", { disabled: false });
}

/**
 * @param {(request: Request) => void} send
 * @param {(snapshot: Uint8Array) => void} launch
 * @param {View} view
 */
export function offerSaves(send, launch, view) {
  /** @type {(snapshot: Uint8Array<ArrayBuffer>) => unknown} */
  let destination = remember;
  const fail = (/** @type {unknown} */ error) => view.status(`The browser's storage has failed: ${error}`, true);
  const saveTo = (/** @type {typeof destination} */ chosen) => () => {
    destination = chosen;
    view.status("Saving when the program next waits…");
    send({ type: "save" });
  };
  const picker = document.body.appendChild(Object.assign(document.createElement("input"), { id: "picker", type: "file", hidden: true }));
  picker.onchange = async () => {
    const file = picker.files?.[0];
    if (file) launch(new Uint8Array(await file.arrayBuffer()));
    picker.value = "";
  };

  update("save", { onclick: saveTo(remember) });
  update("download", { onclick: saveTo(download) });
  update("open", { disabled: false, onclick: () => picker.click() });
  update("restore", { onclick: () => inStore("readonly", (snapshots, key) => snapshots.get(key)).then(launch, fail) });
  // Without storage there is nothing to restore, and Save gives the reason.
  inStore("readonly", (snapshots, key) => snapshots.count(key)).then((count) => update("restore", { disabled: !count }), () => {});

  return {
    /** @param {Uint8Array<ArrayBuffer>} snapshot */
    keep: (snapshot) => Promise.resolve(destination(snapshot)).then(() => view.status("Saved"), fail),
  };
}
