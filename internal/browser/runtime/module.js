// What -o NAME.mjs exports.
/** @import { Options } from "./api.js" */
import { loadProgram } from "./program.js";
import { loadOnCanvas } from "./screen/attach.js";

/** @param {Options} [options] */
export default function load(options = {}) {
  return (HAS_SCREEN || IMPORTS.sdl_play) && options.canvas ? loadOnCanvas(options.canvas, options) : loadProgram(options);
}

export * from "./enums.js";
