// Threads, which take turns on the one that runs the module, and the futexes on which they wait.
/** @import { Guest } from "../guest.js" */
/** @import { Provider } from "../types.js" */
import { millisecond } from "../guest.js";

const woken = 0, notEqual = 1, timedOut = 2;
const maxThreads = 16384;

/** @type {(guest: Guest) => { lastThread: number, lastTicket: number }} */
const threadsOf = (guest) => guest.part("threads", () => ({ lastThread: 1, lastTicket: 0 }));

/** @type {Provider} */
export function thread_spawn(guest, argument) {
  const { state } = guest;
  if (state.threads.length >= maxThreads) return -1;
  const id = ++threadsOf(guest).lastThread, stack = { entry: "wasi_thread_start", args: [id, argument] };
  state.threads.push({ id, tasks: [{ id: ++state.lastID, stack }], until: 0, globals: [...guest.firstGlobals], words: [] });
  return id;
}

/** @type {Provider} */
export function thread_word(guest, address) {
  guest.state.words.push(address);
}

/** @type {Provider} */
export function thread_exit(guest) {
  if (guest.wait.unwound) guest.thread.tasks.length = 0;
  guest.wait.unwound = true;
  guest.block(0);
}

/** @type {Provider} */
export function thread_cancel(guest, id, whenWaiting) {
  const thread = guest.state.threads.find((candidate) => candidate.id === id);
  if (thread) Object.assign(thread, { interruption: whenWaiting, until: 0 });
}

/** @type {Provider} */
export function futex_wait(guest, address, expected, timeout, size) {
  const { wait } = guest;
  if (!wait.futex) {
    // A size of zero is the end of a turn. The fake clock goes on then, so that a busy thread cannot keep a sleeping one from waking.
    if (!size && guest.nested) return timedOut; // this call cannot wait, so its turn goes on
    if (!size && guest.options.virtualTime) guest.state.clock += millisecond;
    const value = size === 8 ? guest.view.getBigUint64(address >>> 0, true) : BigInt(guest.u32(address));
    if (size && value !== BigInt.asUintN(8 * size, expected)) return notEqual;
    const deadline = timeout < 0 ? Infinity : guest.now() + Number(timeout);
    wait.futex = { address, ticket: timeout ? ++threadsOf(guest).lastTicket : 0, deadline };
    return guest.block(deadline);
  }
  if (wait.woken) return woken;
  return guest.now() < wait.futex.deadline ? guest.block(wait.futex.deadline) : timedOut;
}

/** @type {Provider} */
export function futex_wake(guest, address, count) {
  const sleepers = guest.state.threads
    .flatMap((thread) => thread.tasks.map(({ stack }) => ({ thread, wait: stack.pending?.wait ?? {} })))
    .filter(({ wait }) => wait.futex?.address === address && wait.futex.ticket && !wait.woken)
    .sort((a, b) => a.wait.futex.ticket - b.wait.futex.ticket)
    .slice(0, count >>> 0);
  for (const { thread, wait } of sleepers) {
    wait.woken = true;
    thread.until = 0;
  }
  return sleepers.length;
}
