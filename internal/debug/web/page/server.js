// The way to the server: a socket for updates and input, and requests for the rest.
/** @import { Message, Update } from "./protocol.js" */

const retryDelay = 1000;
const unreachable = `nothing answers at ${location.host}. Is emterp serve still running?`;

/** @type {WebSocket | undefined} */
let socket;

/** @param {Message} message */
export function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

const upgradeRequired = 426;

/** A browser does not say why a socket has failed, but the server does when it is asked plainly. */
async function whyClosed() {
  const response = await fetch("socket").catch(() => undefined);
  if (!response) return unreachable;
  if (response.status === upgradeRequired) return "emterp serve answers, but its WebSocket was closed. A proxy or an extension may block it.";
  return (await response.text().catch(() => "")).trim() || `the server answers with status ${response.status}`;
}

/** @param {{ open(): void, close(cause: string): void, update(update: Update, pixels?: ArrayBuffer): void }} page */
export function connect(page) {
  /** @type {Update} */
  let update = {};
  socket = new WebSocket(new URL("socket", location.href.replace(/^http/, "ws")));
  socket.binaryType = "arraybuffer";
  socket.onopen = page.open;
  socket.onclose = async () => {
    page.close(await whyClosed());
    setTimeout(connect, retryDelay, page);
  };
  socket.onmessage = ({ data }) => {
    const isText = typeof data === "string";
    if (isText) update = JSON.parse(data);
    if (isText && update.screen) return;
    send({ type: "ready" });
    page.update(update, isText ? undefined : data);
  };
}

/**
 * Throws the server's own words if it refuses.
 * @param {string} path
 * @param {RequestInit} [init]
 */
export async function request(path, init) {
  const response = await fetch(path, init).catch((cause) => {
    throw new Error(`Not connected: ${unreachable}`, { cause });
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

/**
 * @param {string} name
 * @param {object} [args]
 */
export async function call(name, args = {}) {
  return (await request(`api/${name}`, { method: "POST", body: JSON.stringify(args) })).json();
}
