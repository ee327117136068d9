// What SDL does with contexts of OpenGL. Each draws on a hidden canvas, which a swap copies to the one in the options.
// So a frame is never seen half drawn, and a new context can have other attributes than the last.
/** @import { Provider } from "../types.js" */
import { Context, contextsOf } from "../gl/context.js";

// As in SDL2/opengl.h.
const withAlpha = 1, withDepth = 2, withStencil = 4, withMultisampling = 8;

/** @type {Provider} */
export function context_create(guest, features, width, height) {
  const has = (/** @type {number} */ feature) => Boolean(features & feature);
  const attributes = { alpha: has(withAlpha), depth: has(withDepth), stencil: has(withStencil), antialias: has(withMultisampling), preserveDrawingBuffer: true };
  const gl = globalThis.OffscreenCanvas && new OffscreenCanvas(width, height).getContext("webgl", attributes);
  if (!gl) return 0;
  const contexts = contextsOf(guest);
  contexts.all.set(++contexts.last, new Context(gl, guest));
  return contexts.last;
}

/** @type {Provider} */
export function context_delete(guest, id) {
  const { all } = contextsOf(guest);
  all.get(id)?.gl.getExtension("WEBGL_lose_context")?.loseContext(); // which frees its memory at once
  all.delete(id);
}

/** @type {Provider} */
export function context_make_current(guest, id) {
  const contexts = contextsOf(guest);
  contexts.current = contexts.all.get(id);
}

/** @type {Provider} */
export function context_resize(guest, width, height) {
  for (const { gl } of contextsOf(guest).all.values()) Object.assign(gl.canvas, { width, height });
}

/** @type {Provider} */
export function context_show(guest) {
  const { gl } = /** @type {Context} */ (contextsOf(guest).current), { canvas } = guest.options, { width, height } = gl.canvas;
  if (gl.isContextLost()) throw new Error("the browser has taken away the program's OpenGL context: start the program again");
  if (!canvas) return;
  // The page shows its stage once the canvas has been given a size, even the one that it has by default.
  if (!canvas.hasAttribute("width") || canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const screen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  screen.fillRect(0, 0, width, height); // a window is opaque, whatever its alpha
  screen.drawImage(gl.canvas, 0, 0);
}
