// A canvas as an SDL program's window: frames in, events out.
/** @import { Frame, InputEvent } from "../api.js" */
/** @import { Action } from "../shared/actions.js" */
import { Controls } from "../shared/controls.js";
import { textField } from "../shared/text.js";
import { toEvent } from "./actions.js";
import { Cursor } from "./cursor.js";

// Reload, full screen and the developer's tools stay the browser's.
const reservedKeys = ["F5", "F11", "F12"];

export class Screen {
  /** @type {Frame | undefined} */
  #undrawn;
  #hasDrawn = false;
  #send;
  #field;
  #controls;
  #cursor;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(event: InputEvent) => void} send
   */
  constructor(canvas, send) {
    const act = (/** @type {Action} */ action) => this.act(action);
    this.canvas = canvas;
    this.#send = send;
    this.#field = textField(act);
    this.#controls = new Controls(canvas, this.#field, reservedKeys, act);
    this.#cursor = new Cursor(canvas);
    canvas.style.touchAction = "none";
    canvas.after(this.#field);
  }

  /** @param {Action} action */
  act(action) {
    const event = toEvent(action);
    if (event) this.#send(event);
  }

  /** @param {boolean} running */
  setRunning(running) {
    this.#controls.running = false; // so that a new run is told of the gamepads
    if (!running) return this.#cursor.show({ cursor: "" });
    this.#controls.running = true;
    if (document.activeElement === document.body) this.focusUnlessTyping();
  }

  /** A restored program may think that keys are still down. */
  releaseKeys() {
    this.#controls.release();
  }

  focusUnlessTyping() {
    if (!document.activeElement?.matches("input, textarea, [contenteditable]")) this.#field.focus({ preventScroll: true });
  }

  /** Brings up a phone's keyboard. */
  showKeyboard() {
    this.#field.blur();
    this.#field.inputMode = "text";
    this.#field.focus();
    this.#field.addEventListener("blur", () => (this.#field.inputMode = "none"), { once: true });
  }

  /**
   * Draws a frame when the browser next paints, unless a newer one has come by then.
   * @param {Frame} frame
   */
  show(frame) {
    if (!this.#undrawn) requestAnimationFrame(() => this.#draw());
    this.#undrawn = frame;
    this.#controls.capturesMouse = frame.capturesMouse;
    if (!frame.capturesMouse && document.pointerLockElement === this.canvas) document.exitPointerLock();
    this.#cursor.show(frame);
  }

  #draw() {
    const { canvas } = this, { width, height, pixels } = /** @type {Frame} */ (this.#undrawn);
    this.#undrawn = undefined;
    if (USES_GL && !pixels.length) return; // the swap has drawn it
    if (!this.#hasDrawn || canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#hasDrawn = true;
    canvas.getContext("2d", { alpha: false })?.putImageData(new ImageData(pixels, width), 0, 0);
  }

  /** Leaves the canvas with its last frame. */
  close() {
    this.#controls.close();
    this.#cursor.close();
    this.#field.remove();
  }
}
