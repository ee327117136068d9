// SDL_ttf's glyphs, drawn by a canvas. SDL2_ttf/face.h has the contracts.
/** @import { Guest } from "../guest.js" */
/** @import { Box, Tables } from "../media/sfnt.js" */
/** @import { Provider } from "../types.js" */
import { hasCanvas, newCanvas, unavailable } from "../media/canvas.js";
import { firstCharacter, plainFont, readTables, statedBox, u16 } from "../media/sfnt.js";

/** @typedef {{ tables: Tables, font: FontFace, unitsPerEm: number }} Face */

// A glyph is drawn with at least so many pixels to the em, and then reduced. That hides the browser's hinting and contrast.
const leastEm = 256;
// Chromium measures in whole pixels, and above 256 to the em it scales up the measures of a smaller size.
const measuringEm = 250;
const maxSide = 6144;

/** @type {(guest: Guest) => Map<number, true>} by the address of each open face's struct face_source */
const openFaces = (guest) => guest.part("faces", () => new Map());

/** @returns {Map<number, Face>} */
const loadedFaces = () => new Map();

/** @returns {FontFaceSet} */
const fontSet = () => (globalThis.document ?? globalThis).fonts;

/** @type {(guest: Guest, source: number) => Promise<boolean>} */
async function load(guest, source) {
  const tables = readTables(guest.slice(guest.u32(source), guest.u32(source + 4)), guest.u32(source + 8));
  // Other programs may share the page.
  const font = new FontFace(`emterp${crypto.getRandomValues(new BigUint64Array(1))}`, plainFont(tables));
  if (!(await font.load().catch(() => undefined))) return false;
  fontSet().add(font);
  guest.cached(loadedFaces).set(source, { tables, font, unitsPerEm: u16(tables.head, 18) });
  return true;
}

/** @param {Guest} guest */
export const resume = (guest) => hasCanvas() && Promise.all([...openFaces(guest).keys()].map((source) => load(guest, source)));

/** @type {Provider} */
export function font_open(guest, source) {
  if (!hasCanvas()) return unavailable;
  const isLoaded = guest.await(() => load(guest, source))?.value;
  if (isLoaded) openFaces(guest).set(source, true);
  return isLoaded;
}

/** @type {Provider} */
export function font_close(guest, source) {
  const faces = guest.cached(loadedFaces), face = faces.get(source);
  if (face) fontSet().delete(face.font);
  faces.delete(source);
  openFaces(guest).delete(source);
}

const textOf = (/** @type {number} */ glyph) => String.fromCodePoint(firstCharacter + glyph - 1);

/** @type {(face: Face, glyph: number) => Box} */
function boxOf({ tables, font, unitsPerEm }, glyph) {
  if (tables.glyf) return statedBox(tables, glyph);
  let edges = [12, 0, 112, 175]; // for the frame of a missing character
  if (glyph) {
    const canvas = newCanvas(1, 1);
    canvas.font = `${measuringEm}px ${font.family}`;
    const ink = canvas.measureText(textOf(glyph));
    edges = [-ink.actualBoundingBoxLeft, -ink.actualBoundingBoxDescent, ink.actualBoundingBoxRight, ink.actualBoundingBoxAscent];
  }
  return /** @type {Box} */ (edges.map((edge) => Math.round((edge * unitsPerEm) / measuringEm)));
}

/** @type {Provider} */
export function font_measure(guest, source, glyph, _character, box) {
  const face = guest.cached(loadedFaces).get(source);
  if (face) boxOf(face, glyph).forEach((edge, i) => guest.put32(box + 4 * i, edge));
  return Boolean(face);
}

/**
 * Draws in the font's units, with y upwards.
 * @type {(canvas: OffscreenCanvasRenderingContext2D, face: Face, glyph: number, stroke: number) => void}
 */
function paint(canvas, face, glyph, stroke) {
  canvas.lineJoin = "round";
  if (glyph) {
    const scale = face.unitsPerEm / leastEm;
    canvas.scale(scale, -scale);
    canvas.font = `${leastEm}px ${face.font.family}`;
    canvas.lineWidth = (2 * stroke) / scale;
    canvas[stroke ? "strokeText" : "fillText"](textOf(glyph), 0, 0);
    return;
  }
  // The font's own mark for a missing character is out of reach. Nearly always it is a frame like this one.
  const [left, bottom, right, top] = boxOf(face, 0), border = face.unitsPerEm / 18;
  if (left === right) return;
  for (const inset of [0, border]) canvas.rect(left + inset, bottom + inset, right - left - 2 * inset, top - bottom - 2 * inset);
  canvas.lineWidth = 2 * stroke;
  if (stroke) canvas.stroke();
  else canvas.fill("evenodd");
}

/** @type {Provider} */
export function font_draw(guest, source, glyph, _character, placement, coverage) {
  const face = guest.cached(loadedFaces).get(source);
  const [xx = 0, xy = 0, yy = 0, dx = 0, dy = 0] = new Float32Array(guest.bytes.buffer, placement >>> 0, 5);
  const [width = 0, height = 0, stroke = 0] = new Uint32Array(guest.bytes.buffer, (placement >>> 0) + 20, 3);
  if (!face || !width || !height || Math.max(width, height) > maxSide) return false;
  const zoom = Math.min(Math.ceil(leastEm / Math.abs(xx * face.unitsPerEm)), Math.floor(maxSide / Math.max(width, height)));
  const canvas = newCanvas(zoom * width, zoom * height);
  canvas.scale(zoom, zoom);
  canvas.transform(xx, 0, xy, yy, dx, dy);
  paint(canvas, face, glyph, stroke / xx);
  const { data } = canvas.getImageData(0, 0, zoom * width, zoom * height), out = guest.slice(coverage, width * height);
  for (let i = 0; i < out.length; i++) {
    const corner = zoom * (Math.floor(i / width) * zoom * width + (i % width));
    let sum = 0;
    for (let y = 0; y < zoom; y++) {
      for (let x = 0; x < zoom; x++) sum += data[4 * (corner + y * zoom * width + x) + 3] ?? 0;
    }
    out[i] = Math.round(sum / zoom ** 2);
  }
  return true;
}
