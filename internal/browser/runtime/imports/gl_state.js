// What a program can ask of an OpenGL context as a whole.
/** @import { Command, Context } from "../gl/context.js" */
import { numbersIn } from "../gl/context.js";
import { invalidEnum, Refusal } from "../gl/refusal.js";

// The queries that WebGL leaves out.
const compressedFormatCount = 0x86a2, binaryFormats = 0x8df8, binaryFormatCount = 0x8df9, hasCompiler = 0x8dfa, extensions = 0x1f03;

/** @type {Command} */
export function glGetError(context) {
  const { error } = context;
  context.error = 0;
  return error || context.gl.getError();
}

/** @type {(context: Context, what: number) => number[]} */
function query({ gl, arrayObjects }, what) {
  if (what === compressedFormatCount || what === binaryFormatCount) return [0];
  if (what === hasCompiler) return [1];
  if (what === binaryFormats) return [];
  const result = gl.getParameter(what);
  if (typeof result === "string") throw new Refusal(invalidEnum);
  if (result !== null) return numbersIn(result);
  /** @type {number[]} for these null is no object, and for the others an error */
  const bindings = [
    gl.ARRAY_BUFFER_BINDING, gl.ELEMENT_ARRAY_BUFFER_BINDING, gl.FRAMEBUFFER_BINDING, gl.RENDERBUFFER_BINDING,
    gl.TEXTURE_BINDING_2D, gl.TEXTURE_BINDING_CUBE_MAP, gl.CURRENT_PROGRAM, arrayObjects.VERTEX_ARRAY_BINDING_OES,
  ];
  return bindings.includes(what) ? [0] : [];
}

/** @type {Command} */
export const glGetBooleanv = (context, what, out) => context.answer(Uint8Array, out, query(context, what).map(Boolean));

/** @type {Command} */
export const glGetFloatv = (context, what, out) => context.answer(Float32Array, out, query(context, what));

/**
 * Colours and depths are scaled, so that 1 is the largest integer.
 * @type {Command}
 */
export function glGetIntegerv(context, what, out) {
  const { gl } = context, isScaled = [gl.COLOR_CLEAR_VALUE, gl.BLEND_COLOR, gl.DEPTH_CLEAR_VALUE, gl.DEPTH_RANGE].includes(what);
  const scale = (/** @type {number} */ value) => Math.min(Math.max(value, -1), 1) * (2 ** 31 - 1);
  context.answer(Int32Array, out, isScaled ? query(context, what).map(scale) : query(context, what));
}

/**
 * Serves glGetString, and reports whether there is such a string.
 * @type {Command}
 */
export function gl_copy_string(context, what, room, pointer) {
  const { gl } = context;
  /** @type {Record<number, string>} */
  const strings = {
    [gl.VENDOR]: "emterp",
    [gl.RENDERER]: "WebGL",
    [gl.VERSION]: "OpenGL ES 2.0 on WebGL",
    [gl.SHADING_LANGUAGE_VERSION]: "OpenGL ES GLSL ES 1.00",
    [extensions]: context.extensions.map((name) => `GL_${name}`).join(" "),
  };
  const text = strings[what];
  if (text === undefined) context.error ||= invalidEnum;
  else context.memory.writeText(text, room, 0, pointer);
  return text !== undefined;
}
