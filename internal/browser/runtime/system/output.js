// Standard output and error, as text.
/** @import { Guest } from "../guest.js" */

/** @type {(guest: Guest) => Record<string, { cut: Uint8Array, line: string }>} a character and a line that are not yet whole */
const unfinishedOf = (guest) => guest.part("output", () => ({}));

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * Returns where a character begins that the data cuts short, or else its length.
 * @param {Uint8Array} data
 */
function wholeLength(data) {
  for (let back = 1; back < 4; back++) {
    // The first byte of a character starts with a one for each of its bytes.
    const size = Math.clz32(~((data.at(-back) ?? 0) << 24));
    if (size !== 1) return data.length - (size > back ? back : 0);
  }
  return data.length;
}

/**
 * Null ends the stream.
 * @type {(guest: Guest, stream: "stdout" | "stderr", bytes: Uint8Array | null) => void}
 */
export function print(guest, stream, bytes) {
  const unfinished = (unfinishedOf(guest)[stream] ??= { cut: new Uint8Array(), line: "" }), receive = guest.options[stream];
  const data = bytes && !unfinished.cut.length ? bytes : Uint8Array.from([...unfinished.cut, ...(bytes ?? [])]);
  const end = bytes ? wholeLength(data) : data.length, text = decoder.decode(data.subarray(0, end));
  unfinished.cut = data.slice(end);
  if (receive) {
    if (text) receive(text);
    return;
  }
  const lines = text.split("\n");
  lines[0] = unfinished.line + lines[0];
  unfinished.line = bytes || !lines[0] ? (lines.pop() ?? "") : "";
  for (const line of lines) console[stream === "stdout" ? "log" : "error"](line);
}
