// OpenGL's buffers, vertex attributes and draws.
/** @import { Command, Context } from "../gl/context.js" */
import { attributeAt, drawArrays, drawElements, setPointer } from "../gl/arrays.js";
import { invalidEnum, Refusal } from "../gl/refusal.js";

/** @type {Command} */
export const glGenBuffers = (context, count, names) => context.buffers.generate(count, names);

/** @type {Command} */
export const glDeleteBuffers = (context, count, names) => context.buffers.delete(count, names);

/** @type {(context: Context, target: number) => WebGLBuffer | false | null} */
const indexBufferAt = ({ gl }, target) => target === gl.ELEMENT_ARRAY_BUFFER && gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING);

/** @type {Command} */
export function glBufferData(context, target, size, data, usage) {
  const { gl } = context, bytes = data && context.memory.bytes(data, size), indexBuffer = indexBufferAt(context, target);
  if (usage !== gl.STREAM_DRAW && usage !== gl.STATIC_DRAW && usage !== gl.DYNAMIC_DRAW) throw new Refusal(invalidEnum);
  gl.bufferData(target, bytes || size, usage);
  if (indexBuffer && size >= 0) context.indexCopies.set(indexBuffer, new Uint8Array(bytes || size));
}

/** @type {Command} */
export function glBufferSubData(context, target, offset, size, data) {
  const bytes = context.memory.bytes(data, size), indexBuffer = indexBufferAt(context, target);
  const copy = indexBuffer && context.indexCopies.get(indexBuffer);
  context.gl.bufferSubData(target, offset, bytes);
  if (copy && offset >= 0 && offset + size <= copy.length) copy.set(bytes, offset);
}

/** @type {Command} */
export const glGenVertexArraysOES = (context, count, names) => context.arrays.generate(count, names);

/** @type {Command} */
export const glDeleteVertexArraysOES = (context, count, names) => context.arrays.delete(count, names);

/** @type {Command} */
export const glIsVertexArrayOES = (context, array) => context.arrayObjects.isVertexArrayOES(context.arrays.find(array));

/** @type {Command} */
export const glBindVertexArrayOES = (context, array) => context.arrayObjects.bindVertexArrayOES(context.arrays.existing(array));

/** @type {Command} */
export function glEnableVertexAttribArray(context, index) {
  attributeAt(context, index).enabled = true;
  context.gl.enableVertexAttribArray(index);
}

/** @type {Command} */
export function glDisableVertexAttribArray(context, index) {
  attributeAt(context, index).enabled = false;
  context.gl.disableVertexAttribArray(index);
}

/** @type {Command} */
export function glVertexAttribDivisorANGLE(context, index, divisor) {
  attributeAt(context, index).divisor = divisor >>> 0;
  context.instancing.vertexAttribDivisorANGLE(index, divisor);
}

/** @type {Command} */
export const glVertexAttribPointer = (context, index, size, type, normalized, stride, pointer) =>
  setPointer(context, index, size, type, Boolean(normalized), stride, pointer);

/** @type {(context: Context, index: number, what: number) => unknown} */
function queryAttribute(context, index, what) {
  const { gl } = context, { client } = attributeAt(context, index);
  if (client && what === gl.VERTEX_ATTRIB_ARRAY_STRIDE) return client.stride;
  const result = gl.getVertexAttrib(index, what);
  return what === gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING ? result ?? 0 : result;
}

/** @type {Command} */
export const glGetVertexAttribfv = (context, index, what, out) => context.answer(Float32Array, out, queryAttribute(context, index, what));

/** @type {Command} */
export const glGetVertexAttribiv = (context, index, what, out) => context.answer(Int32Array, out, queryAttribute(context, index, what));

/** @type {Command} */
export function glGetVertexAttribPointerv(context, index, what, out) {
  if (what !== context.gl.VERTEX_ATTRIB_ARRAY_POINTER) throw new Refusal(invalidEnum);
  context.answer(Int32Array, out, attributeAt(context, index).client?.pointer ?? context.gl.getVertexAttribOffset(index, what));
}

/** @type {Command} */
export const glDrawArrays = (context, mode, first, count) => drawArrays(context, first, count, 1, () => context.gl.drawArrays(mode, first, count));

/** @type {Command} */
export const glDrawElements = (context, mode, count, type, indices) =>
  drawElements(context, count, type, indices, 1, (offset) => context.gl.drawElements(mode, count, type, offset));

/** @type {Command} */
export const glDrawArraysInstancedANGLE = (context, mode, first, count, instances) =>
  drawArrays(context, first, count, instances, () => context.instancing.drawArraysInstancedANGLE(mode, first, count, instances));

/** @type {Command} */
export const glDrawElementsInstancedANGLE = (context, mode, count, type, indices, instances) =>
  drawElements(context, count, type, indices, instances, (offset) => context.instancing.drawElementsInstancedANGLE(mode, count, type, offset, instances));
