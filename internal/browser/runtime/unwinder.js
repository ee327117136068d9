// Moves a stack's frames out of the module and back into it, through the ABI of Asyncify.
/** @import { Guest } from "./guest.js" */
/** @import { Stack } from "./types.js" */
import { build } from "./build.js";

// Frames pass through the memory from here on, which in a C program is the far end of its stack.
// They take no more room than the engine's own stack, which is about a megabyte.
const start = 1024, header = 8, room = 2 << 20;
// A leaf function may use this much below the stack pointer.
export const redZone = 128;

export class Unwinder {
  #guest;
  /** @type {Uint8Array | undefined} what the frames have displaced, if that was in use */
  #displaced;

  /** @param {Guest} guest */
  constructor(guest) {
    this.#guest = guest;
  }

  /** @param {number} used */
  #prepare(used) {
    const guest = this.#guest, end = Math.min(start + room, guest.bytes.length);
    if (!build.stackFirst || (guest.state.lowest ?? 0) - redZone < end) this.#displaced = guest.bytes.slice(start, end);
    guest.put32(start, start + header + used);
    guest.put32(start + 4, end);
  }

  #putBack() {
    if (this.#displaced) this.#guest.bytes.set(this.#displaced, start);
    this.#displaced = undefined;
  }

  /** @param {Stack} stack */
  startUnwind(stack) {
    const { exports } = this.#guest;
    if (build.stackTop) {
      const sp = (stack.sp = exports.$0.value >>> 0);
      if (sp <= build.stackTop) this.#noteMainStack(sp);
    }
    this.#prepare(0);
    exports.asyncify_start_unwind(start);
  }

  /**
   * A fiber's or a thread's stack may be an array on the main one, so a higher pointer says nothing in a program with those.
   * @param {number} sp
   */
  #noteMainStack(sp) {
    const { state } = this.#guest;
    state.lowest = IMPORTS.fiber_swap || IMPORTS.thread_spawn ? Math.min(state.lowest ?? sp, sp) : sp;
  }

  /** @param {Stack} stack */
  stopUnwind(stack) {
    const guest = this.#guest;
    guest.exports.asyncify_stop_unwind();
    stack.frames = guest.bytes.slice(start + header, guest.u32(start));
    this.#putBack();
  }

  /** @param {Uint8Array} frames */
  startRewind(frames) {
    this.#prepare(frames.length);
    this.#guest.bytes.set(frames, start + header);
    this.#guest.exports.asyncify_start_rewind(start);
  }

  stopRewind() {
    this.#guest.exports.asyncify_stop_rewind();
    this.#putBack();
  }
}
