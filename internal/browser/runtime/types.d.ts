import type { Guest } from "./guest.js";

declare global {
  /** Whether the program has each import. The bundler puts in the values, and drops the code that they rule out. */
  const IMPORTS: Record<string, boolean>;
  /** Whether the program has JavaScript of its own, which may need the page. */
  const USES_SCRIPTS: boolean;
  /** page.go sets these. A program needs the page's own thread for its JavaScript or for OpenGL. */
  const HAS_SCREEN: boolean, HAS_SHELL: boolean, READS_INPUT: boolean, USES_GL: boolean, NEEDS_PAGE: boolean;
  /** SDL's scancodes, by KeyboardEvent.code in lower case. */
  const SCANCODES: Record<string, number>;
  /** Whether the program exports functions of its own. */
  const HAS_EXPORTS: boolean;
  const HAS_BINDINGS: boolean;
  /** Whether any of its imports can wait. */
  const CAN_WAIT: boolean;
  /** Whether it can name a file, and whether it can make a pipe or a socket. */
  const HAS_FILES: boolean, HAS_CHANNELS: boolean;
  /** Whether it has preloaded files, has lazy files, and may use /prefs. */
  const HAS_PRELOADS: boolean, HAS_LAZY_FILES: boolean, KEEPS_PREFS: boolean;
}

/**
 * Serves an import. It never blocks: it calls guest.block and is called again later with the same arguments.
 * An i32 comes with a sign, and an i64 as a bigint.
 */
export type Provider = (guest: Guest, ...args: any[]) => any;

/** Serves an import whose result is an error number. It throws that number, and succeeds by returning. */
export type Syscall = (guest: Guest, ...args: any[]) => void;

// All of the following is saved. It is plain data: objects, arrays, numbers, bigints, strings, Uint8Arrays
// and Maps, with no value reachable by two paths.

/** An import that has not finished. */
export interface Pending {
  index: number;
  args: unknown[];
  /** What the provider keeps from one attempt to the next. */
  wait: Record<string, any>;
}

/** The frames of one call into the module. */
export interface Stack {
  /** An export's name, or a function pointer. Without either the stack is only its pending import. */
  entry?: string | number;
  args: unknown[];
  /** What Asyncify has written. Until the call has begun there is none. */
  frames?: Uint8Array;
  pending?: Pending;
  /** The pointer of the C stack. */
  sp?: number;
  isFiber?: boolean;
}

/** A call from JavaScript, or a callback. A switch of fibers replaces its stack. */
export interface Task {
  id: number;
  stack: Stack;
}

export interface Thread {
  id: number;
  /** Only the last runs. The others wait for it to return. */
  tasks: Task[];
  /** When its import is next tried, unless the guest is woken first. */
  until: number;
  /** Its own values of the globals, and of the words at State.words, while another thread runs. */
  globals: unknown[];
  words: number[];
  /** A function to call when it next waits for anything but another thread. */
  interruption?: number;
}

export interface State {
  /** The running one is first. */
  threads: Thread[];
  words: number[];
  lastID: number;
  /** The task that runs main. */
  main?: number;
  /** In nanoseconds: the monotonic clock at the save or, if it is virtual, now; and the time spent waiting. */
  clock: number;
  idle: number;
  /** Below this address the main C stack was free, when it was last left. */
  lowest?: number;
  /** The restores that led to this copy. */
  copies: number;
  /** Input that the program has not read. Null is its end. */
  input: (Uint8Array | null)[];
  events: import("./api.js").InputEvent[];
  /** The state of each family of imports. */
  parts: Record<string, any>;
}

export interface Build {
  name: string;
  /** Identifies the module. */
  id: string;
  size: number;
  /** Where the C stack begins, or zero if the module has none. */
  stackTop: number;
  /** Whether nothing else lies below it. */
  stackFirst: boolean;
  globals: number;
}

/** How bindings run a program. */
export interface Driver {
  /** Does something while the program is stopped, unless it has ended. */
  whenStopped<T>(action: () => Promise<T>): Promise<T>;
  /** Calls an export as a task. take runs as soon as it returns. */
  call<T>(entry: string, args: unknown[], take: (result: unknown) => T): Promise<T>;
  /** Does what follows such a call: it flushes the streams, and runs the callbacks that have been scheduled. */
  afterCall(): Promise<void>;
  abort(reason: unknown): void;
}

/** What generated code says of its program. */
export interface Layout {
  slots: number;
  /** The export that is C++'s operator new. */
  allocate: string;
  /** A std::string begins with its data. */
  alternate: boolean;
}

export interface Binding extends Driver, Layout {
  guest: import("./guest.js").Guest;
  /** The address of the glue's state. Its scratch memory is free from top to end. */
  state: number;
  top: number;
  end: number;
  /** What the calls in progress have to do when they end. */
  undo: (() => unknown)[];
  mode: number;
  /** How many vectors are being read or written inside each other. */
  depth: number;
  /** Why the program has ended, once it has. */
  failure: unknown;
  followingUp?: Promise<void>;
  lives: Map<number, Life>;
  callbacks: Map<number, Function | undefined>;
  kept: (Function | null)[];
  lastLent: number;
  /** The number of callbacks in progress for which the program cannot wait. */
  impatient: number;
  classes: Class[];
}

export type Store = (b: Binding, at: number, value: any) => void;

export interface Class {
  name: string;
  size: number;
  /** Each base's index, and then the steps that lead to it. */
  bases: [number, ...number[]][];
  members: object;
  statics: object;
  Handle: any;
}

/** Is shared by all that JavaScript holds of one object. */
export interface Life {
  /** How it has ended, once it has. */
  ended: string | null;
  /** The number of calls that use it. */
  busy: number;
  /** JavaScript may not destroy it. */
  borrowed: boolean;
  /** The life that it ends with, which may be itself. */
  holder: Life;
  keys: number[];
}
