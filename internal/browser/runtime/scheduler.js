// Runs a program's tasks and threads, and tries the imports that they wait in. Between two steps every stack is data.
/** @import { Guest } from "./guest.js" */
/** @import { Pending, Provider, Stack, Task, Thread } from "./types.js" */
import { build, imports } from "./build.js";
import { Exit, millisecond } from "./guest.js";
import { redZone, Unwinder } from "./unwinder.js";

// In milliseconds: how long the program may keep the event loop from its other work, if it waits at all.
const slice = 8;
const longestTimer = 2 ** 31 - 1;

/** Waits for the event loop's next turn. A timer would add several milliseconds. */
function nextTurn() {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

export class Scheduler {
  #guest;
  #unwinder;
  #providers = imports();
  /** @type {Stack | undefined} the one that is in the module */
  #running;
  /** @type {{ value: unknown } | undefined} the result of the import to which a stack is being rewound */
  #delivery;
  /** @type {Map<number, (result: unknown) => void>} by task */
  #callers = new Map();
  /** @type {(() => void) | undefined} ends a wait for time */
  #rouse;
  /** @type {(() => void)[] | undefined} what waits for the step that is under way */
  #afterStep;
  #driving = false;
  #over = false;
  /** @type {(reason: unknown) => void} */
  #onEnd;

  /**
   * @param {Guest} guest
   * @param {(reason: unknown) => void} onEnd is given an Exit or an error
   */
  constructor(guest, onEnd) {
    this.#guest = guest;
    this.#unwinder = /** @type {Unwinder} */ (CAN_WAIT && new Unwinder(guest));
    this.#onEnd = onEnd;
    guest.wake = () => {
      for (const thread of guest.state.threads) thread.until = 0;
      this.#rouse?.();
    };
  }

  /** The functions to instantiate the module with. */
  link() {
    return this.#providers.map(([provider, suspends], index) =>
      CAN_WAIT && suspends ? (/** @type {unknown[]} */ ...args) => this.#enter(index, args) : provider.bind(null, this.#guest));
  }

  /**
   * @param {number} index
   * @param {unknown[]} args
   */
  #enter(index, args) {
    if (!CAN_WAIT) return undefined;
    const delivery = this.#delivery, stack = this.#running;
    if (delivery) {
      this.#delivery = undefined;
      this.#unwinder.stopRewind();
      return delivery.value;
    }
    const pending = { index, args, wait: {} }, done = this.#attempt(pending);
    if (done) return done.value;
    if (!stack || this.#guest.nested) {
      const remedy = HAS_BINDINGS ? "bind it without --sync" : "call it through Program.exports, which gives a promise";
      throw new Error(`the program tried to wait inside a call that cannot: ${remedy}`);
    }
    stack.pending = pending;
    this.#unwinder.startUnwind(stack);
    return false; // it converts to a zero of every type
  }

  /** @param {Pending} pending */
  #attempt({ index, args, wait }) {
    if (!CAN_WAIT) return undefined;
    const guest = this.#guest, { thread, wait: outer } = guest;
    guest.wait = wait;
    const value = /** @type {[Provider, boolean]} */ (this.#providers[index])[0](guest, ...args);
    guest.wait = outer;
    if (guest.until === undefined) return { value };
    thread.until = guest.until;
    guest.until = undefined;
    return undefined;
  }

  /** Runs the first thread's newest task until it waits or returns. */
  #step() {
    const guest = this.#guest, { exports, thread } = guest, { tasks } = thread;
    const task = /** @type {Task} */ (tasks.at(-1)), { stack } = task, { entry, pending } = stack;
    if (IMPORTS.thread_cancel && thread.interruption && pending && !pending.wait.futex) {
      tasks.push({ id: ++guest.state.lastID, stack: { entry: thread.interruption, args: [] } });
      thread.interruption = undefined;
      return;
    }
    const done = pending && this.#attempt(pending);
    if (pending && !done) return;
    stack.pending = undefined;
    if (stack.sp === undefined) {
      // A new task takes the C stack below those that wait for it, of which some may not have begun.
      const below = tasks.findLast((other) => other.stack.sp)?.stack.sp;
      stack.sp = below ? (below - redZone) & ~15 : thread.id === 1 ? build.stackTop : undefined;
    }
    if (stack.sp) exports.$0.value = stack.sp;
    if (CAN_WAIT && stack.frames) {
      this.#delivery = done;
      this.#unwinder.startRewind(stack.frames);
    }
    this.#running = stack;
    const result = entry === undefined ? undefined : (typeof entry === "string" ? exports[entry] : exports.$table.get(entry))(...stack.args);
    this.#running = undefined;
    if (CAN_WAIT && stack.pending) return this.#unwinder.stopUnwind(stack);
    if (IMPORTS.fiber_swap && stack.isFiber) throw new Error("a fiber's entry function has returned");
    tasks.pop();
    thread.until = 0;
    if (task.id === guest.state.main) throw new Exit(0);
    this.#callers.get(task.id)?.(result);
    this.#callers.delete(task.id);
  }

  #stepAndCallBack() {
    /** @type {(() => void)[]} */
    const callbacks = (this.#afterStep = []);
    try {
      this.#step();
    } catch (reason) {
      this.end(reason);
    }
    this.#afterStep = undefined;
    for (const callback of callbacks) callback();
  }

  /**
   * Puts a thread first, and so makes it the running one.
   * @param {Thread} next
   */
  #switchTo(next) {
    if (!IMPORTS.thread_spawn || next === this.#guest.thread) return;
    const guest = this.#guest, { state, thread: old } = guest;
    old.globals = guest.globals;
    guest.globals = next.globals;
    state.words.forEach((address, i) => {
      old.words[i] = guest.u32(address);
      guest.put32(address, next.words[i] ?? 0);
    });
    const place = state.threads.indexOf(next);
    state.threads.push(...state.threads.splice(0, place));
    if (!old.tasks.length && old.id !== 1) state.threads.splice(state.threads.indexOf(old), 1);
  }

  /** Returns the thread that is due first, or nothing if none has a task. Those that are due already take turns. */
  #choose() {
    const guest = this.#guest;
    if (!IMPORTS.thread_spawn) return guest.thread.tasks.length ? guest.thread : undefined;
    const { threads } = guest.state, now = guest.now();
    /** @type {Thread | undefined} */
    let first;
    for (let i = 1; i <= threads.length; i++) {
      const thread = /** @type {Thread} */ (threads[i % threads.length]);
      if (!thread.tasks.length) continue;
      if (thread.until <= now) return thread;
      if (!first || thread.until < first.until) first = thread;
    }
    return first;
  }

  /** @param {number} until */
  async #sleep(until) {
    if (!CAN_WAIT) return;
    const guest = this.#guest, { state } = guest, began = guest.now();
    if (IMPORTS.futex_wait && state.threads.every(({ tasks }) => tasks.at(-1)?.stack.pending?.wait.futex) && until === Infinity) {
      throw new Error("deadlock: every thread waits for another");
    }
    // Under virtual time, what the browser does for the program takes none.
    if (guest.options.virtualTime && until < Infinity && !guest.promises) {
      state.clock = until;
    } else {
      /** @type {ReturnType<typeof setTimeout> | undefined} */
      let timer;
      await new Promise((resolve) => {
        this.#rouse = () => resolve(0);
        if (until < Infinity && !guest.options.virtualTime) timer = setTimeout(resolve, Math.min(Math.ceil((until - began) / millisecond), longestTimer));
      });
      clearTimeout(timer);
      await nextTurn(); // a timer that is set inside another's callback is slowed down
    }
    state.idle += guest.now() - began;
  }

  /** Runs the program for as long as it has a task. */
  async drive() {
    if (this.#driving) return this.#rouse?.();
    this.#driving = true;
    try {
      let lastTurn = performance.now();
      for (let thread; !this.#over && (thread = this.#choose()); ) {
        if (CAN_WAIT && thread.until > this.#guest.now()) {
          await this.#sleep(thread.until);
          if (!this.#guest.options.virtualTime) lastTurn = performance.now();
          continue;
        }
        this.#switchTo(thread);
        this.#stepAndCallBack();
        if (performance.now() - lastTurn > slice) {
          await nextTurn();
          lastTurn = performance.now();
        }
      }
    } catch (reason) {
      this.end(reason);
    }
    this.#driving = false;
  }

  /**
   * Starts a task on the main thread, above any that wait there.
   * @param {Stack} stack
   * @param {(result: unknown) => void} [onReturn]
   */
  add(stack, onReturn) {
    const { state } = this.#guest, main = /** @type {Thread} */ (state.threads.find(({ id }) => id === 1)), id = ++state.lastID;
    main.tasks.push({ id, stack });
    main.until = 0;
    if (onReturn) this.#callers.set(id, onReturn);
    return id;
  }

  /**
   * Calls back when every stack is data: at once or, if the program has called out to the caller, at its next wait.
   * @param {() => void} callback
   */
  betweenSteps(callback) {
    if (this.#afterStep) this.#afterStep.push(callback);
    else callback();
  }

  /** @param {unknown} reason */
  end(reason) {
    if (this.#over) return;
    this.#over = true;
    this.#rouse?.();
    this.#onEnd(reason);
  }
}
