// Downloads for a program, within the same policy and limits as under emterp run.

const maxRedirects = 10, redirects = [301, 302, 303, 307, 308];
/** @type {Record<string, string | undefined>} */
const defaultPorts = { "http:": "80", "https:": "443" };

/** A browser keeps a page from reading other sites. Nothing does that elsewhere. */
const isInBrowser = () => Boolean(globalThis.location) && !(/** @type {any} */ (globalThis).process?.versions?.node);

/**
 * @param {string} entry is "name", "name:port", "*.domain" or "*"
 * @param {string} name
 * @param {string} port
 */
function matches(entry, name, port) {
  const text = entry.trim().toLowerCase(), isBareIPv6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/.test(text);
  const parts = /^(\[[^\]]+\]|[^:/\\?#@]+)(?::(\d+))?$/.exec(isBareIPv6 ? `[${text}]` : text);
  if (!parts || (parts[2] ?? port) !== port) return false;
  const [, pattern = ""] = parts;
  if (pattern === "*") return true;
  if (pattern.startsWith("*.")) return name.endsWith(pattern.slice(1));
  return URL.canParse(`http://${pattern}`) && new URL(`http://${pattern}`).hostname === name;
}

/**
 * Throws unless a list of hosts allows an address.
 * @param {string[]} allowed
 * @param {URL} address
 */
export function checkHost(allowed, { protocol, host, hostname, port }) {
  const defaultPort = defaultPorts[protocol];
  if (!defaultPort) throw new Error("only http and https URLs can be fetched");
  if (!allowed.some((entry) => matches(entry, hostname, port || defaultPort))) {
    throw new Error(`the network is closed to "${host}": the option allowNet opens it, with entries such as HOST or HOST:PORT`);
  }
}

export class Downloader {
  /** The bytes that have come, and that the program has not taken yet. */
  held = 0;
  #running = 0;
  /** @type {((value?: unknown) => void)[]} */
  #waiting = [];
  /** @type {Set<AbortController>} */
  #aborts = new Set();
  #allowed;
  #limits;
  stopped = false;

  /** @param {string[] | undefined} allowed */
  constructor(allowed, limits = { connections: 16, held: 1 << 30, silence: 60_000 }) {
    this.#allowed = allowed ?? (isInBrowser() ? undefined : []);
    this.#limits = limits;
  }

  stop() {
    this.stopped = true;
    for (const abort of this.#aborts) abort.abort();
  }

  /**
   * Returns the body at an address, and leaves its size in held.
   * @param {URL} address
   */
  async get(address) {
    if (this.#running < this.#limits.connections) this.#running++;
    else await new Promise((resolve) => this.#waiting.push(resolve));
    const abort = new AbortController(), { silence } = this.#limits;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let watchdog;
    const heard = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => abort.abort(new Error(`the server sent nothing for ${silence / 1000} s`)), silence);
    };
    try {
      if (this.stopped) throw new Error("the program has ended");
      this.#aborts.add(abort);
      heard();
      return await this.#receive(await this.#request(address, abort.signal), heard);
    } catch (error) {
      throw abort.signal.reason ?? error;
    } finally {
      clearTimeout(watchdog);
      abort.abort(); // closes the bodies that were not read
      this.#aborts.delete(abort);
      const next = this.#waiting.shift();
      if (next) next();
      else this.#running--;
    }
  }

  /** @type {(address: URL, signal: AbortSignal) => Promise<Response>} */
  async #request(address, signal) {
    const allowed = this.#allowed;
    for (let count = 0; count <= maxRedirects; count++) {
      if (allowed) checkHost(allowed, address);
      const response = await fetch(address, { signal, redirect: allowed ? "manual" : "follow" }).catch(() => undefined);
      if (response?.ok) return response;
      if (response?.type === "opaqueredirect") throw new Error("a browser hides where a redirect leads, so allowNet cannot check it");
      const target = response && redirects.includes(response.status) && response.headers.get("Location");
      if (!target) throw new Error(response ? `status ${response.status}` : "no answer from a web server");
      address = new URL(target, address);
    }
    throw new Error(`more than ${maxRedirects} redirects`);
  }

  /** @type {(response: Response, heard: () => void) => Promise<Uint8Array>} */
  async #receive({ body, headers }, heard) {
    const most = this.#limits.held, tooLarge = new Error(`downloads may hold at most ${most} bytes together`);
    if (Number(headers.get("Content-Length")) > most) throw tooLarge;
    const reader = body?.getReader(), pieces = [];
    let size = 0;
    try {
      for (let piece; (piece = (await reader?.read())?.value); heard()) {
        if (this.held + piece.length > most) throw tooLarge;
        this.held += piece.length;
        size += piece.length;
        pieces.push(piece);
      }
      const whole = new Uint8Array(size);
      let offset = 0;
      for (const piece of pieces) {
        whole.set(piece, offset);
        offset += piece.length;
      }
      return whole;
    } catch (error) {
      this.held -= size;
      throw error;
    }
  }
}
