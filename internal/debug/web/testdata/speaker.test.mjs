// Feeds the page's speaker by a made-up clock.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Speaker } from "../../../pagekit/shared/speaker.js";

const rate = 8000, pieceSeconds = 0.02;

/** Plays a piece at each of the times, and returns when each begins and ends, and how long it had to wait. */
function play(arrivals) {
  const played = [];
  let now;
  globalThis.addEventListener = () => {};
  globalThis.AudioContext = class {
    state = "running";
    sampleRate = rate;
    get currentTime() { return now; }
    createBuffer = (_, length) => ({ length, getChannelData: () => new Float32Array(length) });
  };
  globalThis.AudioBufferSourceNode = class {
    constructor(_, { buffer }) { this.frames = buffer.length; }
    connect() {}
    start(time) { played.push({ start: Math.round(time * rate), end: Math.round(time * rate) + this.frames, delay: time - now }); }
  };
  const speaker = new Speaker();
  for (now of arrivals) speaker.play(new Int16Array(2 * pieceSeconds * rate), rate);
  return played;
}

const onTime = (seconds) => Array.from({ length: seconds / pieceSeconds }, (_, i) => i * pieceSeconds);
const gaps = (played) => played.filter((piece, i) => i > 0 && piece.start !== played[i - 1].end).length;

test("the delay that a stall leaves is made up again", () => {
  const played = play(onTime(10).map((time) => (time > 1 && time < 1.2 ? 1.2 : time)));
  assert.equal(gaps(played), 1);
  assert.ok(played[100].delay > 0.2);
  assert.ok(played.at(-1).delay < 0.05);
});

test("pieces that always come in bursts keep the delay that they need", () => {
  const arrivals = onTime(20).map((time) => Math.ceil(time / 0.15) * 0.15);
  const played = play(arrivals);
  assert.equal(gaps(played), 1);
  assert.equal(played.length, arrivals.length);
});

test("a program far ahead of the clock loses sound", () => {
  const played = play(onTime(10).map((time) => time / 10));
  assert.ok(played.length > 30);
  assert.ok(played.every(({ delay }) => delay < 0.601));
});
