// The browser's gamepads. It has no events for their buttons and axes, so this looks for changes.
/** @import { Action } from "./actions.js" */

const pollMilliseconds = 8;
const maxPads = 8;
// For each button of the standard mapping, SDL's number. The two without one are the triggers, which SDL takes for axes.
const sdlButtons = [0, 1, 2, 3, 9, 10, undefined, undefined, 4, 6, 7, 8, 11, 12, 13, 14, 5];
const triggers = [6, 7];
const stickAxes = [0, 1, 2, 3];

export class Gamepads {
  /** @type {Map<number, { buttons: boolean[], axes: number[] }>} what the program has been told, by the pad's number */
  #told = new Map();
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #timer;
  #send;

  /** @param {(action: Action) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {boolean} running says whether the program takes input */
  follow(running) {
    if (running === (this.#timer !== undefined)) return;
    clearInterval(this.#timer);
    this.#timer = running ? setInterval(() => this.#poll(), pollMilliseconds) : undefined;
    // The program may have been restarted, or moved to another time.
    if (running) for (const pad of this.#told.keys()) this.#send({ type: "padattach", pad });
  }

  /** A "release" lets go of the pads too, so what is still held must be sent again. */
  forgetState() {
    for (const pad of this.#told.keys()) this.#told.set(pad, { buttons: [], axes: [] });
  }

  #poll() {
    const gamepads = navigator.getGamepads?.() ?? []; // it is missing on a page that is not secure
    for (let pad = 1; pad <= maxPads; pad++) {
      const gamepad = gamepads[pad - 1];
      if (gamepad?.connected) this.#sendChanges(pad, gamepad);
      else if (this.#told.delete(pad)) this.#send({ type: "paddetach", pad });
    }
  }

  /**
   * @param {number} pad
   * @param {Gamepad} gamepad
   */
  #sendChanges(pad, gamepad) {
    const before = this.#told.get(pad), send = this.#send;
    if (!before) send({ type: "padattach", pad });
    const buttons = sdlButtons.map((_, i) => gamepad.buttons[i]?.pressed ?? false);
    const positions = [...stickAxes.map((i) => gamepad.axes[i]), ...triggers.map((i) => gamepad.buttons[i]?.value)];
    const axes = positions.map((position = 0) => Math.round(position * (position < 0 ? 32768 : 32767)));
    this.#told.set(pad, { buttons, axes });
    sdlButtons.forEach((button, i) => {
      if (button !== undefined && buttons[i] !== (before?.buttons[i] ?? false)) send({ type: buttons[i] ? "paddown" : "padup", pad, button });
    });
    axes.forEach((x, axis) => {
      if (x !== (before?.axes[axis] ?? 0)) send({ type: "padaxis", pad, axis, x });
    });
  }
}
