// OpenGL's textures and framebuffers, and the pixels that go in and out of them.
/** @import { Command, Context } from "../gl/context.js" */
/** @import { ArrayType } from "../gl/memory.js" */
import { viewOf } from "../gl/memory.js";
import { invalidEnum, invalidValue, Refusal } from "../gl/refusal.js";

/** @type {Command} */
export const glGenTextures = (context, count, names) => context.textures.generate(count, names);

/** @type {Command} */
export const glDeleteTextures = (context, count, names) => context.textures.delete(count, names);

/** @type {Command} */
export const glGenFramebuffers = (context, count, names) => context.framebuffers.generate(count, names);

/** @type {Command} */
export const glDeleteFramebuffers = (context, count, names) => context.framebuffers.delete(count, names);

/** @type {Command} */
export const glGenRenderbuffers = (context, count, names) => context.renderbuffers.generate(count, names);

/** @type {Command} */
export const glDeleteRenderbuffers = (context, count, names) => context.renderbuffers.delete(count, names);

/** @type {(gl: WebGLRenderingContext, format: number, type: number) => [ArrayType<ArrayBufferView>, number]} the elements of a pixel, and their number */
function layoutOf(gl, format, type) {
  const channels = { [gl.ALPHA]: 1, [gl.LUMINANCE]: 1, [gl.LUMINANCE_ALPHA]: 2, [gl.RGB]: 3, [gl.RGBA]: 4 }[format];
  if (channels && type === gl.UNSIGNED_BYTE) return [Uint8Array, channels];
  if (channels && type === gl.FLOAT) return [Float32Array, channels];
  if (type === gl.UNSIGNED_SHORT_5_6_5 || type === gl.UNSIGNED_SHORT_4_4_4_4 || type === gl.UNSIGNED_SHORT_5_5_5_1) return [Uint16Array, 1];
  throw new Refusal(invalidEnum);
}

/**
 * Finds an image in the program's memory. Every row but the last is padded to the alignment.
 * @param {Context} context
 * @param {number} alignmentName
 * @param {{ width: number, height: number, format: number, type: number, pixels: number }} image
 */
function locate({ gl, memory }, alignmentName, { width, height, format, type, pixels }) {
  if (width < 0 || height < 0) throw new Refusal(invalidValue);
  const [Type, elements] = layoutOf(gl, format, type), alignment = gl.getParameter(alignmentName);
  const row = width * elements * Type.BYTES_PER_ELEMENT, pitch = Math.ceil(row / alignment) * alignment;
  const bytes = memory.bytes(pixels, height && (height - 1) * pitch + row);
  return { bytes, view: viewOf(Type, bytes) };
}

/** @type {Command} */
export function glTexImage2D(context, target, level, internalFormat, width, height, border, format, type, pixels) {
  const view = pixels ? locate(context, context.gl.UNPACK_ALIGNMENT, { width, height, format, type, pixels }).view : null;
  context.gl.texImage2D(target, level, internalFormat, width, height, border, format, type, view);
}

/** @type {Command} */
export function glTexSubImage2D(context, target, level, x, y, width, height, format, type, pixels) {
  const { view } = locate(context, context.gl.UNPACK_ALIGNMENT, { width, height, format, type, pixels });
  context.gl.texSubImage2D(target, level, x, y, width, height, format, type, view);
}

/** @type {Command} */
export function glReadPixels(context, x, y, width, height, format, type, pixels) {
  const { bytes, view } = locate(context, context.gl.PACK_ALIGNMENT, { width, height, format, type, pixels });
  context.gl.readPixels(x, y, width, height, format, type, view);
  if (view.buffer !== bytes.buffer) bytes.set(new Uint8Array(view.buffer));
}

/**
 * OpenGL ES 2 itself has no compressed format, and none of the extensions here adds one.
 * @type {Command}
 */
export function glCompressedTexImage2D() {
  throw new Refusal(invalidEnum);
}

/** @type {Command} */
export const glCompressedTexSubImage2D = glCompressedTexImage2D;

/** @type {Command} */
export const glTexParameterfv = ({ gl, memory }, target, what, values) => gl.texParameterf(target, what, Number(memory.read(Float32Array, values, 1)[0]));

/** @type {Command} */
export const glTexParameteriv = ({ gl, memory }, target, what, values) => gl.texParameteri(target, what, Number(memory.read(Int32Array, values, 1)[0]));
