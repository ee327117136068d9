// What -o NAME.mjs exports.
/** @import { Options } from "./api.js" */
import { loadProgram } from "./program.js";

/** @param {Options} [options] */
export default function load(options = {}) {
  return loadProgram(options);
}
