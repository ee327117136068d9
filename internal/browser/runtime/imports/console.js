// Standard output and error.
/** @import { Provider } from "../types.js" */

/** @type {Provider} */
export function fd_write(guest, fd, vectors, count, result) {
  let size = 0;
  for (let i = 0; i < count; i++) {
    const length = guest.u32(vectors + 8 * i + 4);
    guest.options[fd === 1 ? "stdout" : "stderr"]?.(guest.text(guest.u32(vectors + 8 * i), length));
    size += length;
  }
  guest.put32(result, size);
  return 0;
}
