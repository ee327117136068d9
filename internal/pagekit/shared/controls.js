// Turns the keyboard, the mouse, touches and gamepads into actions on a program's window.
/** @import { Action } from "./actions.js" */
import { Gamepads } from "./gamepad.js";

// Such a key goes on to the browser, which composes text from it.
const composingKeys = ["Dead", "Process", "Unidentified"];

export class Controls {
  /** Says that a click locks the pointer, which then moves by distances. */
  capturesMouse = false;
  #running = false;
  /** @type {Set<string>} */
  #held = new Set();
  #listening = new AbortController();
  #canvas;
  #keyboard;
  #send;
  #pads;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} keyboard is the element that has the focus while the program gets the keys
   * @param {string[]} reservedKeys are the codes of keys that the program does not get
   * @param {(action: Action) => void} send
   */
  constructor(canvas, keyboard, reservedKeys, send) {
    this.#canvas = canvas;
    this.#keyboard = keyboard;
    this.#send = send;
    this.#pads = new Gamepads(send);
    this.#followKeys(reservedKeys);
    this.#followMouse();
    this.#followTouches();
  }

  get running() {
    return this.#running;
  }

  /** Says whether the program takes input. */
  set running(running) {
    this.#running = running;
    this.#pads.follow(running);
    if (!running && document.pointerLockElement === this.#canvas) document.exitPointerLock();
  }

  /** Lets go of every key and button. */
  release() {
    this.#held.clear();
    this.#pads.forgetState();
    this.#send({ type: "release" });
  }

  close() {
    this.running = false;
    this.#listening.abort();
  }

  /**
   * @template {keyof HTMLElementEventMap} Type
   * @param {HTMLElement} target
   * @param {Type} type
   * @param {(event: HTMLElementEventMap[Type]) => void} listener
   */
  #on(target, type, listener) {
    target.addEventListener(type, listener, { passive: false, signal: this.#listening.signal });
  }

  /** @param {string[]} reservedKeys */
  #followKeys(reservedKeys) {
    this.#on(this.#keyboard, "blur", () => this.release());
    this.#on(this.#keyboard, "keydown", (event) => {
      const { code, key } = event;
      if (!this.#running || reservedKeys.includes(code) || (code === "Tab" && event.shiftKey) || event.metaKey || event.isComposing) return;
      if (!composingKeys.includes(key)) event.preventDefault();
      this.#held.add(code);
      // A letter is the layout's. Other keys keep their US meaning, which Shift must not change.
      this.#send({ type: "keydown", key: code, character: /^\p{L}$/u.test(key) ? key.toLowerCase().codePointAt(0) : undefined });
      const character = [...key].length === 1 && key.codePointAt(0);
      if (character && (!event.ctrlKey || event.altKey)) this.#send({ type: "text", character });
    });
    this.#on(this.#keyboard, "keyup", ({ code }) => {
      if (this.#held.delete(code)) this.#send({ type: "keyup", key: code });
    });
  }

  /** @param {MouseEvent} event */
  #move({ clientX, clientY, movementX, movementY }) {
    if (!this.#running) return;
    if (document.pointerLockElement) return this.#send({ type: "moveby", x: Math.round(movementX), y: Math.round(movementY) });
    const { width, height } = this.#canvas, box = this.#canvas.getBoundingClientRect();
    this.#send({ type: "move", x: Math.floor(((clientX - box.left) * width) / box.width), y: Math.floor(((clientY - box.top) * height) / box.height) });
  }

  /**
   * @param {MouseEvent} event
   * @param {"mousedown" | "mouseup"} type
   */
  #button(event, type) {
    if (type === "mousedown") this.#move(event);
    if (this.#running || type === "mouseup") this.#send({ type, button: Math.max(event.button, 0) + 1 });
  }

  #followMouse() {
    const canvas = this.#canvas;
    this.#on(canvas, "pointermove", (event) => event.isPrimary && this.#move(event));
    this.#on(canvas, "contextmenu", (event) => event.preventDefault());
    this.#on(canvas, "pointerdown", (event) => {
      if (document.pointerLockElement || event.pointerType === "touch") return;
      if (this.#running && this.capturesMouse) canvas.requestPointerLock()?.catch(() => {}); // the browser may refuse, and the next click asks again
      else canvas.setPointerCapture(event.pointerId);
    });
    this.#on(canvas, "mousedown", (event) => {
      event.preventDefault();
      this.#keyboard.focus({ preventScroll: true });
      this.#button(event, "mousedown");
    });
    this.#on(canvas, "mouseup", (event) => this.#button(event, "mouseup"));
    this.#on(canvas, "wheel", (event) => {
      if (!this.#running || !this.#keyboard.matches(":focus")) return;
      event.preventDefault();
      this.#send({ type: "wheel", x: Math.sign(event.deltaX), y: -Math.sign(event.deltaY) });
    });
  }

  /** The first finger is the left button. The browser's own imitation of a mouse cannot drag. */
  #followTouches() {
    const as = (/** @type {"mousedown" | "mouseup"} */ type) => (/** @type {PointerEvent} */ event) => {
      if (event.pointerType !== "touch" || !event.isPrimary) return;
      event.preventDefault();
      this.#button(event, type);
    };
    this.#on(this.#canvas, "pointerdown", as("mousedown"));
    this.#on(this.#canvas, "pointerup", as("mouseup"));
    this.#on(this.#canvas, "pointercancel", as("mouseup"));
  }
}
