// The program's cursor. A picture of its own follows the pointer as a canvas, since a strict policy forbids one in CSS.
/** @import { Frame } from "../api.js" */

export class Cursor {
  #sprite = document.createElement("canvas");
  #listening = new AbortController();
  #isOver = false;
  #hasPicture = false;
  #canvas;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const { style } = this.#sprite, { signal } = this.#listening;
    this.#canvas = canvas;
    Object.assign(style, { position: "fixed", pointerEvents: "none", display: "none" });
    canvas.after(this.#sprite);
    const follow = (/** @type {PointerEvent} */ event) => {
      Object.assign(style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
      this.#isOver = event.type === "pointermove" && event.pointerType !== "touch";
      this.#reveal();
    };
    canvas.addEventListener("pointermove", follow, { signal });
    canvas.addEventListener("pointerleave", follow, { signal });
  }

  /** @param {Pick<Frame, "cursor" | "cursorPicture">} frame */
  show({ cursor, cursorPicture }) {
    this.#hasPicture = Boolean(cursorPicture) && cursor !== "none";
    this.#canvas.style.cursor = cursorPicture ? "none" : cursor;
    this.#reveal();
    if (!cursorPicture) return;
    const { width, height, x, y, pixels } = cursorPicture, sprite = Object.assign(this.#sprite, { width, height });
    sprite.style.translate = `${-x}px ${-y}px`;
    sprite.getContext("2d")?.putImageData(new ImageData(pixels, width), 0, 0);
  }

  #reveal() {
    this.#sprite.style.display = this.#isOver && this.#hasPicture && !document.pointerLockElement ? "block" : "none";
  }

  close() {
    this.#listening.abort();
    this.#sprite.remove();
    this.#canvas.style.cursor = "";
  }
}
