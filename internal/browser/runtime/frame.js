// Copies what the window shows out of struct screen, which runtime/SDL2/internal.h declares.
/** @import { Frame } from "./api.js" */
/** @import { Guest } from "./guest.js" */

const titleAt = 20, titleSize = 128, cursorHeaderSize = 16;
const hidesCursor = 1, capturesMouse = 2, hasCursorPicture = 4, isOpenGL = 128, cursorShift = 8;
const maxWindowSide = 4096, maxCursorSide = 128;
// In the order of SDL_SystemCursor.
const cursorShapes = [
  "default", "text", "wait", "crosshair", "progress", "nwse-resize", "nesw-resize", "ew-resize", "ns-resize", "move", "not-allowed", "pointer",
];

/** @type {(width: number, height: number, most: number) => boolean} */
const isSize = (width, height, most) => Math.min(width, height) > 0 && Math.max(width, height) <= most;

/** @param {Uint8Array} source blue, green, red and an unused byte for each pixel */
function toRGBA(source) {
  const { buffer } = source.slice(), words = new Int32Array(buffer);
  for (let i = 0; i < words.length; i++) {
    const pixel = /** @type {number} */ (words[i]);
    words[i] = 0xff000000 | ((pixel & 0xff) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 0xff);
  }
  return new Uint8ClampedArray(buffer);
}

/** @type {(guest: Guest, address: number) => Frame["cursorPicture"]} */
function cursorAt(guest, address) {
  const width = guest.u32(address), height = guest.u32(address + 4);
  if (!isSize(width, height, maxCursorSide)) return undefined;
  const pixels = new Uint8ClampedArray(guest.slice(address + cursorHeaderSize, 4 * width * height));
  return { width, height, x: guest.u32(address + 8), y: guest.u32(address + 12), pixels };
}

/**
 * There is no frame before the first is presented, or without a window.
 * @param {Guest} guest
 * @param {number | undefined} screen
 * @returns {Frame | undefined}
 */
export function frameAt(guest, screen) {
  if (!screen) return undefined;
  const field = (/** @type {number} */ i) => guest.u32(screen + 4 * i);
  const address = field(0), width = field(1), height = field(2), flags = field(4);
  if (!address || !isSize(width, height, maxWindowSide)) return undefined;
  return {
    number: field(3), width, height,
    pixels: IMPORTS.context_show && flags & isOpenGL ? new Uint8ClampedArray() : toRGBA(guest.slice(address, 4 * width * height)),
    title: guest.text(screen + titleAt, titleSize).split("\0")[0] ?? "",
    capturesMouse: Boolean(flags & capturesMouse),
    cursor: flags & hidesCursor ? "none" : cursorShapes[(flags >> cursorShift) & 0xff] ?? "default",
    cursorPicture: flags & hasCursorPicture ? cursorAt(guest, guest.u32(screen + titleAt + titleSize)) : undefined,
  };
}
