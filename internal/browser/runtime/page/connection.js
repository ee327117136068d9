// Starts a runner: in a worker, so that the page answers while the program computes, unless the program needs the page.
/** @import { Options } from "../api.js" */
/** @import { Report, Request } from "./protocol.js" */
import { decodeForWorker } from "./decoding.js";
import { serve } from "./runner.js";

/** @typedef {{ send(request: Request): void, close(): void }} Connection */

/**
 * @param {(report: Report) => void} receive
 * @returns {Connection}
 */
export function connectToWorker(receive) {
  const worker = new Worker(import.meta.url, { type: "module" });
  worker.onmessage = ({ data }) => (IMPORTS.mp3_open && data.type === "decode" ? decodeForWorker(data) : receive(data));
  worker.onerror = ({ message }) => receive({ type: "failed", text: message ?? `cannot start ${import.meta.url} as a worker` });
  return {
    send: (request) => worker.postMessage(request),
    close() {
      worker.onmessage = null;
      worker.terminate();
    },
  };
}

/**
 * @param {(report: Report) => void} receive
 * @param {Options} options
 * @returns {Connection}
 */
export function connectInPage(receive, options) {
  const { port1: port, port2: runnerPort } = new MessageChannel();
  serve(runnerPort, options);
  port.onmessage = ({ data }) => receive(data);
  return {
    send: (request) => port.postMessage(request),
    close() {
      port.onmessage = null;
      port.postMessage({ type: "stop" });
    },
  };
}
