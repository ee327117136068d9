// Gives what the user did the numbers that an SDL program knows it by.
/** @import { InputEvent } from "../api.js" */
/** @import { Action } from "../shared/actions.js" */

// In the order of struct input's kinds, which begin at one.
const kinds = [
  "keydown", "keyup", "text", "move", "moveby", "mousedown", "mouseup", "wheel", "release", "quit",
  "padattach", "paddetach", "paddown", "padup", "padaxis",
];

/**
 * A key that SDL lacks gives no event.
 * @param {Action} action
 * @returns {InputEvent | undefined}
 */
export function toEvent(action) {
  const { type, key, button, axis, ...fields } = /** @type {Action & { key?: string, button?: number, axis?: number }} */ (action);
  const code = key === undefined ? button ?? axis ?? 0 : SCANCODES[key.toLowerCase()];
  return code === undefined ? undefined : { ...fields, kind: kinds.indexOf(type) + 1, code };
}
