// A context of OpenGL ES 2: one of WebGL, and the state that WebGL lacks.
/** @import { Guest } from "../guest.js" */
/** @import { Provider } from "../types.js" */
/** @import { Attribute } from "./arrays.js" */
/** @import { ArrayType } from "./memory.js" */
import { Memory } from "./memory.js";
import { BindableNames, nameOf, Names } from "./names.js";
import { invalidOperation, invalidValue, Refusal } from "./refusal.js";

/** @typedef {(context: Context, ...args: any[]) => any} Command serves a function of OpenGL's */
/** @typedef {{ name: string, location: WebGLUniformLocation | null }} Uniform is one element, if it is an array */

/** Each extension's name in OpenGL ES, without GL_. WebGL's is the same, but for one. */
const extensionNames = [
  "ANGLE_instanced_arrays", "EXT_blend_minmax", "EXT_texture_filter_anisotropic", "OES_depth_texture", "OES_element_index_uint",
  "OES_standard_derivatives", "OES_texture_float", "OES_texture_float_linear", "OES_vertex_array_object",
];

export class Context {
  /** The first error that WebGL does not know of, until glGetError takes it. */
  error = 0;
  /** @type {Names<WebGLShader | WebGLProgram>} */
  shadersAndPrograms = new Names();
  /** @type {WeakMap<WebGLProgram, Uniform[]>} by location, as of the last link that succeeded */
  uniforms = new WeakMap();
  /** @type {WeakMap<object, Attribute[]>} of each vertex array object, and under the context's own key of the default one */
  attributes = new WeakMap();
  /** @type {WeakMap<WebGLBuffer, Uint8Array>} what index buffers hold, which WebGL does not tell */
  indexCopies = new WeakMap();
  /** @type {WebGLBuffer | undefined} takes indices from the program's memory */
  indexBuffer;

  /**
   * @param {WebGLRenderingContext} gl
   * @param {Guest} guest
   */
  constructor(gl, guest) {
    const memory = new Memory(guest);
    this.gl = gl;
    this.memory = memory;
    // Asking for an extension turns it on.
    this.extensions = extensionNames.filter((name) => gl.getExtension(name === "OES_depth_texture" ? "WEBGL_depth_texture" : name));
    // Every browser has these two.
    this.instancing = /** @type {ANGLE_instanced_arrays} */ (gl.getExtension("ANGLE_instanced_arrays"));
    const arrays = (this.arrayObjects = /** @type {OES_vertex_array_object} */ (gl.getExtension("OES_vertex_array_object")));
    /** @type {number} */
    this.maxAttributes = gl.getParameter(gl.MAX_VERTEX_ATTRIBS);
    this.buffers = new BindableNames(memory, () => gl.createBuffer(), (buffer) => gl.deleteBuffer(buffer));
    this.textures = new BindableNames(memory, () => gl.createTexture(), (texture) => gl.deleteTexture(texture));
    this.framebuffers = new BindableNames(memory, () => gl.createFramebuffer(), (buffer) => gl.deleteFramebuffer(buffer));
    this.renderbuffers = new BindableNames(memory, () => gl.createRenderbuffer(), (buffer) => gl.deleteRenderbuffer(buffer));
    this.arrays = new BindableNames(memory, () => arrays.createVertexArrayOES(), (array) => arrays.deleteVertexArrayOES(array));
  }

  /**
   * @param {number} name
   * @param {typeof WebGLShader | typeof WebGLProgram} Kind
   */
  #shaderOrProgram(name, Kind) {
    const object = this.shadersAndPrograms.find(name);
    if (!(object instanceof Kind)) throw new Refusal(object ? invalidOperation : invalidValue);
    return object;
  }

  /** @param {number} name */
  shader(name) {
    return this.#shaderOrProgram(name, WebGLShader);
  }

  /** @param {number} name */
  program(name) {
    return this.#shaderOrProgram(name, WebGLProgram);
  }

  /**
   * Finds a uniform. OpenGL ignores the location -1, as WebGL does null.
   * @param {number} location
   * @param {WebGLProgram} program
   */
  location(location, program = this.gl.getParameter(this.gl.CURRENT_PROGRAM)) {
    const uniform = this.uniforms.get(program)?.[location];
    if (!program || (!uniform && location !== -1)) throw new Refusal(invalidOperation);
    return uniform?.location ?? null;
  }

  /**
   * Writes the result of a query. Null means that WebGL has noted an error.
   * @param {ArrayType<ArrayBufferView>} Type
   * @param {number} pointer
   * @param {unknown} result
   */
  answer(Type, pointer, result) {
    if (result === null) return;
    const numbers = numbersIn(result);
    this.memory.write(Type, pointer, Type === Int32Array ? numbers.map(Math.round) : numbers);
  }
}

/** @param {any} result of one of WebGL's queries */
export function numbersIn(result) {
  if (typeof result !== "object") return [Number(result)];
  return "length" in result ? Array.from(result, Number) : [nameOf(result)];
}

/** @returns {{ all: Map<number, Context>, last: number, current?: Context }} */
const noContexts = () => ({ all: new Map(), last: 0 });

/** @param {Guest} guest */
export const contextsOf = (guest) => guest.cached(noContexts);

/**
 * Makes a provider of a command. Without a current context a call does nothing, as destructors that run late expect.
 * @type {(command: Command) => Provider}
 */
export const inContext = (command) => (guest, ...args) => {
  const { current, last } = contextsOf(guest);
  if (!last) throw new Error("the program called OpenGL without a context: see whether SDL_GL_CreateContext failed, and what SDL_GetError says");
  if (!current) return 0;
  try {
    return command(current, ...args);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    current.error ||= error.code;
    return -1; // only the functions that look for a location have a result and can be refused
  }
};
