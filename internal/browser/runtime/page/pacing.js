// Keeps a fast program from flooding its page. A program that computes hears no answers and no timers, so this goes by the clock too.
/** @import { Frame } from "../api.js" */
/** @import { Post, Stream } from "./protocol.js" */

// So many pieces of text go out as they are written, and then one each millisecond.
const burst = 50_000;
// Beyond that, text is joined and sent at this interval, in milliseconds. Of much text only the end is kept.
const textInterval = 50, mostText = 100_000, mostPieces = 100;
// A pause of so many milliseconds ends the joining, since the program may next compute for long.
const floodEnd = 2;
const mostFramesUnshown = 2, frameInterval = 100;

/** @param {Post} post */
export function paceText(post) {
  /** @type {{ type: Stream, text: string }[]} */
  const held = [];
  let credit = burst, lastWrite = 0, heldSince = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  function flush() {
    clearTimeout(timer);
    for (const report of held.splice(0)) post(report);
  }

  /** @type {(type: Stream, text: string) => void} */
  function add(type, text) {
    const now = performance.now(), last = held.at(-1);
    const pause = now - lastWrite;
    credit = Math.min(credit + pause, burst);
    lastWrite = now;
    if (credit >= 1 && (!last || pause >= floodEnd)) {
      credit--;
      if (last) flush();
      return post({ type, text });
    }
    if (!last) {
      heldSince = now;
      timer = setTimeout(flush, textInterval);
    }
    if (!last || (last.type !== type && held.length < mostPieces)) held.push({ type, text });
    else last.text = (last.text.length > 2 * mostText ? last.text.slice(-mostText) : last.text) + text;
    if (now - heldSince > textInterval) flush();
  }
  return { add, flush };
}

/**
 * Sends frames as fast as the page shows them. The newest always gets there.
 * @param {Post} post
 */
export function paceFrames(post) {
  /** @type {Frame | undefined} */
  let held;
  let unshown = 0, sentAt = 0;

  /** @param {Frame | undefined} frame */
  function add(frame) {
    held = frame;
    if (!frame || (unshown >= mostFramesUnshown && performance.now() - sentAt < frameInterval)) return;
    held = undefined;
    unshown++;
    sentAt = performance.now();
    post({ type: "frame", frame }, [frame.pixels.buffer]);
  }

  function shown() {
    unshown--;
    add(held);
  }
  return { add, shown };
}
