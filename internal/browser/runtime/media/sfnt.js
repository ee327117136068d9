// Reads a face from a font file, and makes a font of just its outlines. Browsers refuse collections,
// and whole fonts for a flaw in a table that SDL_ttf does not need. They also shape text, and draw only characters.

/** In the new font, glyph 1 is this private character, and so on. A character cannot stand for glyph 0. */
export const firstCharacter = 0xf0001;

const outlineTags = ["CFF ", "cvt ", "fpgm", "glyf", "head", "hhea", "hmtx", "loca", "maxp", "prep"];

/** @typedef {Record<string, Uint8Array<ArrayBuffer>>} Tables */

/** @type {(table: Uint8Array | undefined, at: number) => number} reads zeros beyond the end */
export const u16 = (table, at) => ((table?.[at] ?? 0) << 8) | (table?.[at + 1] ?? 0);

/** @type {typeof u16} */
const s16 = (table, at) => (u16(table, at) << 16) >> 16;

/** @type {typeof u16} */
const u32 = (table, at) => u16(table, at) * 65536 + u16(table, at + 2);

const halves = (/** @type {number} */ n) => [n >> 16, n];

/** Writes numbers of 16 bits. */
const words = (/** @type {number[]} */ ...list) => Uint8Array.from(list.flatMap((word) => [word >> 8, word]));

/** @type {(file: Uint8Array, directory: number) => Tables} */
export function readTables(file, directory) {
  /** @type {Tables} */
  const tables = {};
  for (let i = 0; i < u16(file, directory + 4); i++) {
    const entry = directory + 12 + 16 * i, tag = String.fromCharCode(...file.subarray(entry, entry + 4)), start = u32(file, entry + 8);
    if (outlineTags.includes(tag)) tables[tag] ??= file.slice(start, start + u32(file, entry + 12));
  }
  return tables;
}

/** @type {(tables: Tables) => Uint8Array<ArrayBuffer>} */
export function plainFont(outlines) {
  const lastGlyph = u16(outlines.maxp, 4) - 1;
  /** @type {Tables} */
  const tables = {
    ...outlines,
    cmap: words(0, 1, 3, 10, 0, 12, 12, 0, ...[28, 0, 1, firstCharacter, firstCharacter + lastGlyph - 1, 1].flatMap(halves)),
    // These are required. They say nothing, but that the weight and the width are normal.
    name: words(0, 0, 6),
    post: words(3, ...Array(15).fill(0)),
    "OS/2": words(0, 0, 400, 5, ...Array(35).fill(0)),
  };
  const entries = Object.entries(tables).sort(([a], [b]) => (a < b ? -1 : 1)), padded = (/** @type {Uint8Array} */ table) => (table.length + 3) & ~3;
  let at = 12 + 16 * entries.length;
  const file = new Uint8Array(entries.reduce((size, [, table]) => size + padded(table), at));
  const kind = outlines.glyf ? 0x10000 : 0x4f54544f; // or OTTO
  file.set(words(...halves(kind), entries.length, 128, 3, 16 * entries.length - 128));
  entries.forEach(([tag, table], i) => {
    file.set([...new TextEncoder().encode(tag), ...words(0, 0, ...halves(at), ...halves(table.length))], 12 + 16 * i);
    file.set(table, at);
    at += padded(table);
  });
  return file;
}

/** @typedef {[left: number, bottom: number, right: number, top: number]} Box */

/**
 * Returns the box that a TrueType glyph states, moved to start at the glyph's left side bearing.
 * @type {(tables: Tables, glyph: number) => Box}
 */
export function statedBox({ head, hhea, hmtx, loca, glyf }, glyph) {
  const startOf = (/** @type {number} */ index) => (u16(head, 50) ? u32(loca, 4 * index) : 2 * u16(loca, 2 * index)), start = startOf(glyph);
  if (startOf(glyph + 1) <= start) return [0, 0, 0, 0];
  const advances = u16(hhea, 34), left = s16(hmtx, glyph < advances ? 4 * glyph + 2 : 2 * advances + 2 * glyph);
  return [left, s16(glyf, start + 4), left + s16(glyf, start + 6) - s16(glyf, start + 2), s16(glyf, start + 8)];
}
