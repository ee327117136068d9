// Reads and writes, of whatever a descriptor is.
/** @import { Guest } from "../guest.js" */
/** @import { End } from "../system/channels.js" */
/** @import { Syscall } from "../types.js" */
import { receive, send } from "../system/channels.js";
import { readAt, regularFileOf, writeAt } from "../system/contents.js";
import { append, descriptionOf, isDevice, nonblocking, randomDevice, readsInput, stderr, stdin } from "../system/descriptors.js";
import { EBADF, EINVAL, EISDIR, ESPIPE } from "../system/errno.js";
import { readInput } from "../system/input.js";
import { print } from "../system/output.js";
import { buffersAt, totalSize } from "../system/vectors.js";
import { random_get } from "./process.js";

/** @type {(guest: Guest, fd: number, buffers: Uint8Array[]) => number} */
function read(guest, fd, buffers) {
  const description = descriptionOf(guest, fd);
  if (readsInput(description)) return readInput(guest, buffers, !(description.flags & nonblocking));
  if (HAS_CHANNELS && description.channel) return receive(guest, /** @type {End} */ (description), buffers, 0)[0];
  if (HAS_FILES && description.file) {
    const { file, node } = regularFileOf(guest, fd, "reads"), size = readAt(guest, node, buffers, file.offset);
    file.offset += size;
    return size;
  }
  if (HAS_FILES && isDevice(description)) {
    if (description.role !== randomDevice) return 0;
    for (const buffer of buffers) random_get(guest, buffer.byteOffset, buffer.length);
    return totalSize(buffers);
  }
  throw description.file ? EISDIR : EBADF;
}

/** @type {Syscall} */
export function fd_read(guest, fd, list, count, result) {
  guest.put32(result, read(guest, fd, buffersAt(guest, list, count)));
}

/** @type {Syscall} */
export function fd_write(guest, fd, list, count, result) {
  const description = descriptionOf(guest, fd), { role } = description, buffers = buffersAt(guest, list, count);
  let size = totalSize(buffers);
  if (HAS_CHANNELS && description.channel) {
    size = send(guest, /** @type {End} */ (description), buffers, 0);
  } else if (HAS_FILES && description.file) {
    const { file, node } = regularFileOf(guest, fd, "writes");
    file.offset = writeAt(guest, node, buffers, description.flags & append && size ? node.size : file.offset);
  } else if (role === stdin || description.file) {
    throw EBADF;
  } else if (!HAS_FILES || !isDevice(description)) {
    for (const buffer of buffers) print(guest, role === stderr ? "stderr" : "stdout", buffer);
  }
  guest.put32(result, size);
}

/** @type {Syscall} */
export function fd_pread(guest, fd, list, count, offset, result) {
  guest.put32(result, readAt(guest, regularFileOf(guest, fd, "reads").node, buffersAt(guest, list, count), Number(offset)));
}

/** @type {Syscall} */
export function fd_pwrite(guest, fd, list, count, offset, result) {
  const { node } = regularFileOf(guest, fd, "writes"), buffers = buffersAt(guest, list, count);
  writeAt(guest, node, buffers, descriptionOf(guest, fd).flags & append ? node.size : Number(offset));
  guest.put32(result, totalSize(buffers));
}

/** @type {Syscall} */
export function fd_seek(guest, fd, delta, whence, result) {
  const description = descriptionOf(guest, fd);
  if (!HAS_FILES) throw description.file ? EISDIR : ESPIPE;
  if (HAS_FILES) {
    if (isDevice(description)) return guest.put64(result, 0);
    const { file, node } = regularFileOf(guest, fd), offset = ([0, file.offset, node.size][whence] ?? NaN) + Number(delta);
    if (!(offset >= 0 && offset < 2 ** 63)) throw EINVAL;
    guest.put64(result, (file.offset = offset));
  }
}

/** @type {Syscall} */
export const fd_tell = (guest, fd, result) => fd_seek(guest, fd, 0, 1, result);

/** @param {Guest} guest */
export function finish(guest) {
  print(guest, "stdout", null);
  print(guest, "stderr", null);
}
