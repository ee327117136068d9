// Client-side arrays. WebGL draws only from buffers, so each draw first copies what it needs into some.
/** @import { Context } from "./context.js" */
/** @import { ArrayType } from "./memory.js" */
import { viewOf } from "./memory.js";
import { invalidEnum, invalidOperation, invalidValue, Refusal } from "./refusal.js";

/**
 * @typedef {object} ClientArray
 * @property {number} pointer
 * @property {number} stride as the program gave it
 * @property {number} width the size of one vertex's values
 * @property {number} step from one vertex to the next in the program's memory
 * @property {number} bufferStep the same in the buffer
 *
 * @typedef {{ enabled?: boolean, divisor?: number, client?: ClientArray, buffer?: WebGLBuffer, capacity?: number }} Attribute
 * @typedef {{ first: number, count: number }} Range
 */

const byte = 0x1400, unsignedByte = 0x1401, short = 0x1402, unsignedShort = 0x1403, unsignedInt = 0x1405, float = 0x1406;
const longestStride = 255;

/** @type {Record<number, number>} */
const componentSizes = { [byte]: 1, [unsignedByte]: 1, [short]: 2, [unsignedShort]: 2, [float]: 4 };

/** @type {Record<number, ArrayType<Uint8Array | Uint16Array | Uint32Array>>} */
const indexTypes = { [unsignedByte]: Uint8Array, [unsignedShort]: Uint16Array, [unsignedInt]: Uint32Array };

/** @param {Context} context */
function attributesOf(context) {
  const key = context.gl.getParameter(context.arrayObjects.VERTEX_ARRAY_BINDING_OES) ?? context;
  if (!context.attributes.has(key)) context.attributes.set(key, Array.from({ length: context.maxAttributes }, () => ({})));
  return /** @type {Attribute[]} */ (context.attributes.get(key));
}

/** @type {(context: Context, index: number) => Attribute} */
export function attributeAt(context, index) {
  const attribute = attributesOf(context)[index];
  if (!attribute) throw new Refusal(invalidValue);
  return attribute;
}

/** @type {(context: Context, index: number, size: number, type: number, normalized: boolean, stride: number, pointer: number) => void} */
export function setPointer(context, index, size, type, normalized, stride, pointer) {
  const { gl } = context, attribute = attributeAt(context, index), componentSize = componentSizes[type];
  if (!componentSize) throw new Refusal(invalidEnum);
  if (size < 1 || size > 4 || stride < 0) throw new Refusal(invalidValue);
  if (gl.getParameter(gl.ARRAY_BUFFER_BINDING)) {
    attribute.client = undefined;
    return gl.vertexAttribPointer(index, size, type, normalized, stride, pointer);
  }
  const width = size * componentSize, step = stride || width;
  const bufferStep = step % componentSize || step > longestStride ? width : step;
  attribute.client = { pointer: pointer >>> 0, stride, width, step, bufferStep };
  gl.bindBuffer(gl.ARRAY_BUFFER, (attribute.buffer ??= gl.createBuffer()));
  gl.vertexAttribPointer(index, size, type, normalized, bufferStep, 0);
  gl.bindBuffer(gl.ARRAY_BUFFER, null);
}

/** @type {(context: Context, client: ClientArray, range: Range) => Uint8Array} */
function verticesIn({ memory }, { pointer, width, step, bufferStep }, { first, count }) {
  const bytes = memory.bytes(pointer && pointer + first * step, (count - 1) * step + width);
  if (step === bufferStep) return bytes;
  const packed = new Uint8Array(count * width);
  for (let i = 0; i < count; i++) packed.set(bytes.subarray(i * step, i * step + width), i * width);
  return packed;
}

/** @type {(context: Context, instances: number, findRange: () => Range) => void} */
function uploadVertices(context, instances, findRange) {
  const attributes = attributesOf(context).filter(({ enabled, client }) => enabled && client);
  if (!attributes.length) return;
  const { gl } = context, bound = gl.getParameter(gl.ARRAY_BUFFER_BINDING), drawn = findRange();
  for (const attribute of attributes) {
    const client = /** @type {ClientArray} */ (attribute.client);
    const range = attribute.divisor ? { first: 0, count: Math.ceil(instances / attribute.divisor) } : drawn;
    const bytes = verticesIn(context, client, range), offset = range.first * client.bufferStep;
    gl.bindBuffer(gl.ARRAY_BUFFER, attribute.buffer ?? null);
    if (offset + bytes.length > (attribute.capacity ?? 0)) {
      attribute.capacity = 2 * (offset + bytes.length);
      gl.bufferData(gl.ARRAY_BUFFER, attribute.capacity, gl.DYNAMIC_DRAW);
    }
    gl.bufferSubData(gl.ARRAY_BUFFER, offset, bytes);
  }
  gl.bindBuffer(gl.ARRAY_BUFFER, bound);
}

/** @param {Iterable<number>} indices */
function rangeOf(indices) {
  let first = Infinity, last = 0;
  for (const index of indices) {
    first = Math.min(first, index);
    last = Math.max(last, index);
  }
  return { first, count: last - first + 1 };
}

/** @type {(context: Context, first: number, count: number, instances: number, draw: () => void) => void} */
export function drawArrays(context, first, count, instances, draw) {
  if (first < 0 || count < 0 || instances < 0) throw new Refusal(invalidValue);
  if (!count || !instances) return;
  uploadVertices(context, instances, () => ({ first, count }));
  draw();
}

/** @type {(context: Context, count: number, type: number, pointer: number, instances: number, draw: (offset: number) => void) => void} */
export function drawElements(context, count, type, pointer, instances, draw) {
  const { gl } = context, Type = indexTypes[type];
  if (!Type) throw new Refusal(invalidEnum);
  if (count < 0 || instances < 0) throw new Refusal(invalidValue);
  if (!count || !instances) return;
  const buffer = gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING);
  if (buffer) {
    uploadVertices(context, instances, () => {
      const copy = context.indexCopies.get(buffer), start = pointer >>> 0, end = start + count * Type.BYTES_PER_ELEMENT;
      if (!copy || end > copy.length) throw new Refusal(invalidOperation);
      return rangeOf(viewOf(Type, copy.subarray(start, end)));
    });
    return draw(pointer);
  }
  const indices = context.memory.read(Type, pointer, count);
  uploadVertices(context, instances, () => rangeOf(indices));
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, (context.indexBuffer ??= gl.createBuffer()));
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STREAM_DRAW);
  draw(0);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, null);
}
