// Puts the names of the program's functions into a trap. They are in a file of their own, which only a trap fetches.
import { namesAddress } from "./build.js";
import { request } from "./download.js";

/** @param {unknown} error */
export async function explain(error) {
  if (!(error instanceof Error)) return error;
  const indices = [...(error.stack ?? "").matchAll(/wasm-function\[(\d+)/g)].map((match) => Number(match[1]));
  /** @type {string[] | undefined} */
  const names = indices.length ? await request(namesAddress()).then((response) => response.json()).catch(() => {}) : undefined;
  if (!names) return error;
  const frames = indices.map((index) => names[index]);
  let { message } = error;
  if (CAN_WAIT && frames[0] === "asyncify_unwound_through_unlisted_function") {
    frames.shift();
    message = `the program waited under ${frames[0]}, which the whitelist lacks: add it, or build without a list`;
  }
  return new Error([message, ...frames].join("\n  in "), { cause: error });
}
