// Runs a C program under the asyncify-wasm loader, with just enough of WASI to print.
export async function runGuest(Asyncify, binary) {
  class Exit { constructor(status) { this.status = status; } }
  const result = { output: '', status: 0, sleeps: 0 };
  const view = () => new DataView(instance.exports.memory.buffer);
  const badDescriptor = 8;
  const wasi = {
    args_get: () => 0,
    args_sizes_get(count, size) {
      view().setUint32(count, 1, true);
      view().setUint32(size, 1, true);
      return 0;
    },
    fd_write(fd, vectors, count, written) {
      let total = 0;
      for (let at = vectors; at < vectors + 8 * count; at += 8) {
        const bytes = new Uint8Array(view().buffer, view().getUint32(at, true), view().getUint32(at + 4, true));
        result.output += new TextDecoder().decode(bytes);
        total += bytes.length;
      }
      view().setUint32(written, total, true);
      return 0;
    },
    proc_exit(status) { throw new Exit(status); },
  };
  const { instance } = await Asyncify.instantiate(binary, {
    env: { emscripten_sleep: ms => new Promise(wake => setTimeout(() => { result.sleeps++; wake(); }, ms)) },
    wasi_snapshot_preview1: new Proxy(wasi, { get: (known, name) => known[name] ?? (() => badDescriptor) }),
  });
  try {
    await instance.exports._start();
  } catch (thrown) {
    if (!(thrown instanceof Exit)) throw thrown;
    result.status = thrown.status;
  }
  return result;
}
