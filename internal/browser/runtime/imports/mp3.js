// SDL_mixer's MP3 files, each decoded whole when it is opened. SDL2_mixer/track.h has the contracts.
/** @import { Guest } from "../guest.js" */
/** @import { Provider } from "../types.js" */
import { decodeAudio } from "../media/audio.js";
import { unavailable } from "../media/canvas.js";
import { findSound } from "../media/mp3.js";

/** @type {(guest: Guest) => Map<number, number>} the size of each open file, by its address */
const openFiles = (guest) => guest.part("mp3", () => new Map());

/** @returns {Map<number, Int16Array>} stereo samples, by the file's address */
const decodedFiles = () => new Map();

/** @param {Guest} guest */
const decoderOf = (guest) => guest.options.decodeAudio ?? ("OfflineAudioContext" in globalThis ? decodeAudio : undefined);

/** @type {(guest: Guest, file: number, size: number) => Promise<{ rate: number, frames: number } | undefined>} */
async function decode(guest, file, size) {
  const sound = findSound(guest.slice(file, size));
  const [left, right = left] = (sound && (await decoderOf(guest)?.(await sound.data.arrayBuffer(), sound.rate).catch(() => undefined))) ?? [];
  if (!sound || !left) return undefined;
  const samples = new Int16Array(2 * sound.frames);
  for (let i = 0; i < samples.length; i++) {
    const sample = (i & 1 ? right : left)?.[sound.skipped + (i >> 1)] ?? 0;
    samples[i] = Math.max(Math.min(Math.round(sample * 32768), 32767), -32768);
  }
  guest.cached(decodedFiles).set(file, samples);
  return sound;
}

/** @param {Guest} guest */
export const resume = (guest) => Promise.all([...openFiles(guest)].map(([file, size]) => decode(guest, file, size)));

/** @type {Provider} */
export function mp3_open(guest, file, size, facts) {
  if (!decoderOf(guest)) return unavailable;
  const sound = guest.await(() => decode(guest, file, size))?.value;
  if (!sound) return false;
  openFiles(guest).set(file, size);
  guest.put64(facts, 0);
  guest.put64(facts + 8, sound.frames);
  guest.put32(facts + 16, sound.rate);
  return true;
}

/** @type {Provider} */
export function mp3_read(guest, file, _size, _key, first, to, frames) {
  const start = 2 * Number(first), samples = guest.cached(decodedFiles).get(file)?.slice(start, start + 2 * frames) ?? new Int16Array();
  guest.slice(to, samples.byteLength).set(new Uint8Array(samples.buffer));
  return samples.length / 2;
}

/** @type {Provider} */
export function mp3_close(guest, file) {
  openFiles(guest).delete(file);
  guest.cached(decodedFiles).delete(file);
}
