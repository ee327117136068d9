// Finds the sound in an MP3 file, as internal/host/mp3 does. Browsers differ in what they pass over and in the silence
// that they trim, so their decoders get only whole blocks.

/** By the version's bits. */
const rates = [[11025, 12000, 8000], [], [22050, 24000, 16000], [44100, 48000, 32000]];
const kilobitsIn1 = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const kilobitsIn2 = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
/** The frames by which every decoder lags. */
const decoderDelay = 529;

/** @type {(bytes: Uint8Array, start: number, size: number) => string} */
const textAt = (bytes, start, size) => String.fromCharCode(...bytes.subarray(start, start + size));

/** @param {Uint8Array<ArrayBuffer>} file */
function withoutTags(file) {
  while (textAt(file, 0, 3) === "ID3") file = file.subarray(10 + file.subarray(6, 10).reduce((size, digit) => (size << 7) | (digit & 127), 0));
  return textAt(file, file.length - 128, 3) === "TAG" ? file.subarray(0, -128) : file;
}

/** @type {(file: Uint8Array, at: number) => { rate: number, frames: number, end: number } | undefined} */
function headerAt(file, at) {
  const kind = file[at + 1] ?? 0, speeds = file[at + 2] ?? 0, isMPEG1 = kind & 8;
  const rate = rates[(kind >> 3) & 3]?.[(speeds >> 2) & 3], kilobits = (isMPEG1 ? kilobitsIn1 : kilobitsIn2)[speeds >> 4];
  if (file[at] !== 255 || (kind & 0xe6) !== 0xe2 || !rate || !kilobits) return undefined;
  const frames = isMPEG1 ? 1152 : 576;
  return { rate, frames, end: at + Math.floor((frames * kilobits * 125) / rate) + ((speeds >> 1) & 1) };
}

/**
 * Returns the frames at each end that are not the recording's, or nothing if the block is not the encoder's header.
 * @param {Uint8Array} block
 */
function silenceIn(block) {
  let at = textAt(block, 0, 42).search(/Xing|Info/);
  if (at < 0) return undefined;
  const present = block[at + 7] ?? 0;
  // The counts of blocks and bytes, a table for seeking, the quality.
  at += [4, 4, 100, 4].reduce((sum, size, bit) => sum + ((present >> bit) & 1) * size, 8);
  const [high = 0, middle = 0, low = 0] = block.subarray(at + 21);
  if (!block[at]) return { before: 0, after: 0 };
  return { before: ((high << 4) | (middle >> 4)) + decoderDelay, after: Math.max((((middle & 15) << 8) | low) - decoderDelay, 0) };
}

/** @param {Uint8Array<ArrayBuffer>} tagged */
export function findSound(tagged) {
  const file = withoutTags(tagged), blocks = [];
  let first, inStep = false;
  for (let at = 0; at < file.length; ) {
    const header = headerAt(file, at);
    const fits = header && header.end <= file.length && header.rate === (first ?? header).rate;
    // A header may be there by chance, unless another follows.
    if (fits && (inStep || header.end === file.length || headerAt(file, header.end)?.rate === header.rate)) {
      first ??= header;
      blocks.push(file.subarray(at, (at = header.end)));
      inStep = true;
    } else {
      at++;
      inStep = false;
    }
  }
  if (!first || !blocks[0]) return undefined;
  const silence = silenceIn(blocks[0]), { before = 0, after = 0 } = silence ?? {};
  if (silence) blocks.shift();
  return { data: new Blob(blocks), rate: first.rate, skipped: before, frames: Math.max(blocks.length * first.frames - before - after, 0) };
}
