// PNG, around the browser's deflate. A canvas would premultiply the pixels, and so lose the colours of translucent ones.

const headerEnd = 33, indexed = 3;
/** Where red, green, blue and alpha are among a pixel's samples, by the colour type. An index counts as a grey. */
const layouts = [[0, 0, 0], undefined, [0, 1, 2], [0, 0, 0], [0, 0, 0, 1], undefined, [0, 1, 2, 3]];
/** @type {[left: number, top: number, across: number, down: number][]} */
const interlacedPasses = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

/** @type {(bytes: Uint8Array, at: number) => number} */
const byteAt = (bytes, at) => bytes[at] ?? 0;

/**
 * @param {Uint8Array<ArrayBuffer>} file
 * @param {number} size is what the data must come to
 */
async function inflate(file, size) {
  const view = new DataView(file.buffer), chunks = [], rows = new Uint8Array(size);
  // The C side has left only the palette, the data and the end.
  for (let at = headerEnd; at < file.length; at += 12 + view.getUint32(at)) {
    if (new TextDecoder().decode(file.subarray(at + 4, at + 8)) === "IDAT") chunks.push(file.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  let filled = 0;
  await new Blob(chunks).stream().pipeThrough(new DecompressionStream("deflate")).pipeTo(new WritableStream({
    write(piece) {
      rows.set(piece, filled);
      filled += piece.length;
    },
  }));
  if (filled < size) throw new RangeError();
  return rows;
}

/** @type {(filter: number, left: number, up: number, corner: number) => number} */
function predict(filter, left, up, corner) {
  if (filter < 4) return filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
  const fromLeft = Math.abs(up - corner), fromUp = Math.abs(left - corner), fromCorner = Math.abs(left + up - 2 * corner);
  return fromLeft <= fromUp && fromLeft <= fromCorner ? left : fromUp <= fromCorner ? up : corner;
}

/** @type {(filter: number, row: Uint8Array, above: Uint8Array, step: number) => void} */
function unfilter(filter, row, above, step) {
  if (filter > 4) throw new RangeError();
  for (let i = 0; filter && i < row.length; i++) {
    const left = i < step ? 0 : byteAt(row, i - step), corner = i < step ? 0 : byteAt(above, i - step);
    row[i] = byteAt(row, i) + predict(filter, left, byteAt(above, i), corner);
  }
}

/** @type {(file: Uint8Array<ArrayBuffer>, width: number, height: number) => Promise<Uint8Array>} */
export async function decodePNG(file, width, height) {
  const [depth = 0, colorType = 0, , , isInterlaced] = file.subarray(24), layout = layouts[colorType];
  if (!layout || depth & (depth - 1)) throw new RangeError();
  const bits = depth * (Math.max(...layout) + 1), kept = Math.min(depth, 8), mask = (1 << kept) - 1, gain = colorType === indexed ? 1 : 255 / mask;
  const passes = (isInterlaced ? interlacedPasses : [/** @type {const} */ ([0, 0, 1, 1])])
    .filter(([left]) => left < width)
    .map(([left, top, across, down]) => ({ left, top, across, down, rowSize: Math.ceil((Math.ceil((width - left) / across) * bits) / 8) }));
  const rows = await inflate(file, passes.reduce((size, { top, down, rowSize }) => size + Math.ceil((height - top) / down) * (1 + rowSize), 0));
  const pixels = new Uint8Array(4 * width * height).fill(255);
  let at = 0;
  for (const { left, top, across, down, rowSize } of passes) {
    for (let y = top, above = new Uint8Array(rowSize); y < height; y += down) {
      const filter = byteAt(rows, at++), row = rows.subarray(at, (at += rowSize));
      unfilter(filter, row, above, Math.ceil(bits / 8));
      layout.forEach((sample, channel) => {
        for (let x = left, bit = sample * depth; x < width; x += across, bit += bits) {
          pixels[4 * (y * width + x) + channel] = gain * ((byteAt(row, bit >> 3) >> (8 - kept - (bit & 7))) & mask);
        }
      });
      above = row;
    }
  }
  return pixels;
}

const big32 = (/** @type {number} */ n) => [n >> 24, n >> 16, n >> 8, n];

/** @type {(name: string, data: ArrayLike<number>) => Uint8Array<ArrayBuffer>} */
function chunk(name, data) {
  const bytes = new Uint8Array(12 + data.length);
  bytes.set([...big32(data.length), ...new TextEncoder().encode(name)]);
  bytes.set(data, 8);
  let crc = -1;
  for (const byte of bytes.subarray(4, -4)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 && 0xedb88320);
  }
  bytes.set(big32(~crc), 8 + data.length);
  return bytes;
}

/**
 * As in emterp itself, an opaque image is stored without alpha.
 * @type {(pixels: Uint8Array, width: number, height: number) => Promise<Blob>}
 */
export async function encodePNG(pixels, width, height) {
  const isOpaque = pixels.every((value, i) => i % 4 < 3 || value === 255), samples = isOpaque ? pixels.filter((_, i) => i % 4 < 3) : pixels;
  const rowSize = samples.length / height, rows = new Uint8Array(samples.length + height);
  for (let y = 0; y < height; y++) rows.set(samples.subarray(y * rowSize, (y + 1) * rowSize), y * (1 + rowSize) + 1);
  const data = await new Response(new Blob([rows]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const header = [...big32(width), ...big32(height), 8, isOpaque ? 2 : 6, 0, 0, 0];
  return new Blob([Uint8Array.of(0x89), "PNG\r\n\x1a\n", chunk("IHDR", header), chunk("IDAT", new Uint8Array(data)), chunk("IEND", [])]);
}
