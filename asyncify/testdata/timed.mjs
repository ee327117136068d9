// Runs a WASI program with a folder as its root, and unwinds it at each sleep if it can.
// The last line of output gives the processor time in milliseconds.
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';

const [file, root] = process.argv.slice(2);
const [buffer, bufferEnd] = [16, 65536]; // the far end of the C stack
const wasi = new WASI({ version: 'preview1', args: ['guest'], preopens: { '/': root } });

function emscripten_sleep() {
  if (guest.asyncify_get_state?.() === 2) {
    guest.asyncify_stop_rewind();
  } else if (guest.asyncify_start_unwind) {
    new Int32Array(guest.memory.buffer, buffer, 2).set([buffer + 8, bufferEnd]);
    guest.asyncify_start_unwind(buffer);
  }
}

function _start() {
  for (guest._start(); guest.asyncify_get_state?.() === 1; guest._start()) {
    guest.asyncify_stop_unwind();
    guest.asyncify_start_rewind(buffer);
  }
}

const imports = { env: { emscripten_sleep }, wasi_snapshot_preview1: wasi.wasiImport };
const guest = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(file)), imports).exports;
const before = process.cpuUsage();
wasi.start({ exports: { memory: guest.memory, _start } });
const { user, system } = process.cpuUsage(before);
console.log(`\n${(user + system) / 1000}`);
