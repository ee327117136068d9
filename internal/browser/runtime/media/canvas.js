// A canvas to read pixels from. Node has none.

/** What a media import returns where the host lacks the means. */
export const unavailable = -1;

export const hasCanvas = () => "OffscreenCanvas" in globalThis;

/** @type {(width: number, height: number) => OffscreenCanvasRenderingContext2D} */
export const newCanvas = (width, height) =>
  /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true }));
