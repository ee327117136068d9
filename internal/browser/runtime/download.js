// Reads the files of a build, from a server or, in Node, from the disk.

/**
 * @param {URL} address
 * @param {RequestInit} [init]
 */
export async function request(address, init) {
  const node = address.protocol === "file:" && /** @type {any} */ (globalThis).process;
  if (node?.getBuiltinModule) return new Response(await node.getBuiltinModule("fs/promises").readFile(address));
  const response = await fetch(address, init).catch(() => undefined);
  if (!response && node) throw new Error("Node must be 20.16 or later");
  if (!response?.ok) throw new Error(`cannot fetch ${address}: ${response ? `status ${response.status}` : "no answer from a web server"}`);
  return response;
}

/** Adds up the downloads that a start needs. */
export class Progress {
  #loaded = 0;
  #total = 0;
  #report;

  /** @param {((loaded: number, total: number) => void) | undefined} report */
  constructor(report) {
    this.#report = report;
  }

  /**
   * Returns a response's body, which is counted as it is read.
   * @param {Response} response
   * @param {number} size
   */
  count(response, size) {
    this.#total += size;
    return /** @type {ReadableStream<Uint8Array<ArrayBuffer>>} */ (response.body).pipeThrough(new TransformStream({
      transform: (piece, out) => {
        this.#report?.((this.#loaded += piece.length), this.#total);
        out.enqueue(piece);
      },
    }));
  }
}

/** @param {import("./guest.js").Guest} guest */
export const progressOf = (guest) => new Progress(guest.options.onProgress);
