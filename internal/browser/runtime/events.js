// The input that an SDL program has not looked at.
/** @import { InputEvent } from "./api.js" */

export const maxEvents = 1024;
const move = 4, release = 9;

/**
 * Adds an event. If the program has left too many unread, they are dropped, and every key is released.
 * @param {InputEvent[]} events
 * @param {InputEvent} event
 */
export function queueEvent(events, event) {
  if (event.kind === move && events.at(-1)?.kind === move) events.pop();
  else if (events.length >= maxEvents) events.splice(0, Infinity, { kind: release });
  events.push({ ...event });
}
