// OpenGL's shaders, programs and uniforms.
/** @import { Command, Context } from "../gl/context.js" */
import { nameOf } from "../gl/names.js";
import { invalidEnum, invalidOperation, invalidValue, Refusal } from "../gl/refusal.js";

// The queries that WebGL leaves out, since its strings know their lengths.
const infoLogLength = 0x8b84, sourceLength = 0x8b88, longestUniform = 0x8b87, longestAttribute = 0x8b8a;

/** The room for a string and its zero byte, or zero if it is empty. */
const roomFor = (/** @type {string | null} */ text) => (text ? new TextEncoder().encode(text).length + 1 : 0);

/** @type {Command} */
export function glCreateShader(context, type) {
  const shader = context.gl.createShader(type);
  return shader ? context.shadersAndPrograms.add(shader) : 0;
}

/** @type {Command} */
export const glCreateProgram = (context) => context.shadersAndPrograms.add(context.gl.createProgram());

/** @type {Command} */
export function glIsShader({ gl, shadersAndPrograms }, name) {
  const object = shadersAndPrograms.find(name);
  return object instanceof WebGLShader && gl.isShader(object);
}

/** @type {Command} */
export function glIsProgram({ gl, shadersAndPrograms }, name) {
  const object = shadersAndPrograms.find(name);
  return object instanceof WebGLProgram && gl.isProgram(object);
}

/**
 * A shader keeps its name while it is attached, and a program while it is in use.
 * @type {Command}
 */
export function glDeleteShader(context, name) {
  if (name) context.gl.deleteShader(context.shader(name));
  if (!glIsShader(context, name)) context.shadersAndPrograms.remove(name);
}

/** @type {Command} */
export function glDeleteProgram(context, name) {
  if (name) context.gl.deleteProgram(context.program(name));
  if (!glIsProgram(context, name)) context.shadersAndPrograms.remove(name);
}

/** @type {Command} */
export function glShaderSource(context, shader, count, strings, lengths) {
  const { gl, memory } = context, sizes = lengths ? memory.read(Int32Array, lengths, count) : [];
  const pieces = Array.from(memory.read(Int32Array, strings, count), (pointer, i) => memory.text(pointer, sizes[i]));
  // Programs often count a string's zero byte in its length.
  gl.shaderSource(context.shader(shader), pieces.join("").replace(/\0+$/, ""));
}

/**
 * There is no binary format.
 * @type {Command}
 */
export function glShaderBinary() {
  throw new Refusal(invalidEnum);
}

/**
 * It is only a hint.
 * @type {Command}
 */
export function glReleaseShaderCompiler() {}

/** @type {Command} */
export function glGetShaderiv(context, name, what, out) {
  const { gl } = context, shader = context.shader(name);
  if (what === infoLogLength) return context.answer(Int32Array, out, roomFor(gl.getShaderInfoLog(shader)));
  if (what === sourceLength) return context.answer(Int32Array, out, roomFor(gl.getShaderSource(shader)));
  return context.answer(Int32Array, out, gl.getShaderParameter(shader, what));
}

/** @type {Command} */
export const glGetShaderInfoLog = (context, shader, room, length, text) =>
  context.memory.writeText(context.gl.getShaderInfoLog(context.shader(shader)), room, length, text);

/** @type {Command} */
export const glGetShaderSource = (context, shader, room, length, text) =>
  context.memory.writeText(context.gl.getShaderSource(context.shader(shader)), room, length, text);

/** @type {Command} */
export function glGetShaderPrecisionFormat(context, shaderType, numberType, range, precision) {
  const format = context.gl.getShaderPrecisionFormat(shaderType, numberType);
  context.answer(Int32Array, range, format && [format.rangeMin, format.rangeMax]);
  context.answer(Int32Array, precision, format && format.precision);
}

/** @type {(gl: WebGLRenderingContext, program: WebGLProgram) => WebGLActiveInfo[]} */
const activeUniforms = (gl, program) =>
  Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, i) => /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i)));

/** @type {(gl: WebGLRenderingContext, program: WebGLProgram) => WebGLActiveInfo[]} */
const activeAttributes = (gl, program) =>
  Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_ATTRIBUTES) }, (_, i) => /** @type {WebGLActiveInfo} */ (gl.getActiveAttrib(program, i)));

/**
 * Numbers the uniforms. The elements of an array get locations in a row, which programs rely on.
 * @type {Command}
 */
export function glLinkProgram(context, name) {
  const { gl } = context, program = context.program(name);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return;
  const names = activeUniforms(gl, program).flatMap((info) => Array.from({ length: info.size }, (_, i) => info.name.replace(/\[0\]$/, `[${i}]`)));
  context.uniforms.set(program, names.map((element) => ({ name: element, location: gl.getUniformLocation(program, element) })));
}

/** @type {Command} */
export const glUseProgram = (context, program) => context.gl.useProgram(program ? context.program(program) : null);

/** @type {Command} */
export function glGetProgramiv(context, name, what, out) {
  const { gl } = context, program = context.program(name);
  if (what === infoLogLength) return context.answer(Int32Array, out, roomFor(gl.getProgramInfoLog(program)));
  if (what !== longestUniform && what !== longestAttribute) return context.answer(Int32Array, out, gl.getProgramParameter(program, what));
  const active = what === longestUniform ? activeUniforms(gl, program) : activeAttributes(gl, program);
  return context.answer(Int32Array, out, Math.max(0, ...active.map((info) => roomFor(info.name))));
}

/** @type {Command} */
export const glGetProgramInfoLog = (context, program, room, length, text) =>
  context.memory.writeText(context.gl.getProgramInfoLog(context.program(program)), room, length, text);

/** @type {Command} */
export function glGetAttachedShaders(context, program, room, count, shaders) {
  if (room < 0) throw new Refusal(invalidValue);
  const names = (context.gl.getAttachedShaders(context.program(program)) ?? []).slice(0, room).map(nameOf);
  context.memory.write(Int32Array, shaders, names);
  context.memory.writeOptional(count, names.length);
}

/** @type {(context: Context, info: WebGLActiveInfo | null, ...out: any[]) => void} */
function describe({ memory }, info, room, length, size, type, text) {
  if (!info) return;
  memory.writeText(info.name, room, length, text);
  memory.writeOptional(size, info.size);
  memory.writeOptional(type, info.type);
}

/** @type {Command} */
export const glGetActiveAttrib = (context, program, index, ...out) => describe(context, context.gl.getActiveAttrib(context.program(program), index), ...out);

/** @type {Command} */
export const glGetActiveUniform = (context, program, index, ...out) => describe(context, context.gl.getActiveUniform(context.program(program), index), ...out);

/** @type {Command} */
export function glGetUniformLocation(context, programName, name) {
  const { gl } = context, program = context.program(programName), wanted = context.memory.text(name), uniforms = context.uniforms.get(program);
  if (!uniforms || !gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Refusal(invalidOperation);
  const firstElement = `${wanted}[0]`;
  return uniforms.findIndex((uniform) => uniform.name === wanted || uniform.name === firstElement);
}

/** @type {(context: Context, name: number, location: number) => unknown} */
function queryUniform(context, name, location) {
  const program = context.program(name), found = context.location(location, program);
  if (!found) throw new Refusal(invalidOperation);
  return context.gl.getUniform(program, found);
}

/** @type {Command} */
export const glGetUniformfv = (context, program, location, out) => context.answer(Float32Array, out, queryUniform(context, program, location));

/** @type {Command} */
export const glGetUniformiv = (context, program, location, out) => context.answer(Int32Array, out, queryUniform(context, program, location));
