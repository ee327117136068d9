// What the server and the page say to each other. The Go side is in viewstate.go and socket.go.

export type Phase = "running" | "paused" | "faulted" | "trapped" | "exited";

export interface State {
  program: string;
  phase: Phase;
  status: string;
  /** What more there is to say of the stop, such as a memory error's block. */
  detail: string;
  /** Counts restarts, each of which may bring other sources. */
  build: number;
  /** Says whether memory checks are on. */
  checks: boolean;
  /** Counts stops, so that each is shown once. */
  stop: number;
  /** Lacks its middle if it is deep. */
  stack: StackFrame[];
  breakpoints: Breakpoint[];
  /** Is there if the program has several. */
  threads?: Thread[];
}

export interface Thread extends Place {
  id: number;
  status: "running" | "ready" | "waiting" | "blocked";
  function: string;
  selected: boolean;
}

export interface Place {
  file: string;
  line: number;
}

export interface StackFrame extends Place {
  /** Counts from the innermost frame. */
  index: number;
  function: string;
  /** The instruction that runs next or is calling. */
  offset: number;
  /** Marks the program's own code, as against its libraries'. */
  own: boolean;
  mode: "native" | "bytecode" | "hot";
}

export interface Breakpoint extends Place {
  id: number;
  function: string;
  /** Is there if the breakpoint was set on an instruction. */
  offset?: number;
  /** Is there for a watchpoint, and names its variable. */
  watched?: string;
}

export interface Variable {
  name: string;
  type: string;
  value: string;
  expandable: boolean;
  /** Says that it lies in memory, so that its changes can be found. */
  watchable: boolean;
  /** The same for one variable at every stop, and another for its name in another frame or block. */
  id: string;
}

/** Precedes a binary message of changed rows, as RGBA. */
export interface Screen {
  title: string;
  width: number;
  height: number;
  top: number;
  hidesCursor: boolean;
  capturesMouse: boolean;
  cursor: string;
}

/** The console's lines are numbered. The page shows those from first up to end, and is sent those that it lacks. */
export interface Output {
  mode: ConsoleMode;
  first: number;
  end: number;
  lines: Record<number, Run[] | undefined>;
}

export interface Run {
  text: string;
  class?: string;
  foreground?: string;
  background?: string;
}

export interface ConsoleMode {
  rows: number;
  columns: number;
  raw: boolean;
  echo: boolean;
  signals: boolean;
  alternate: boolean;
  applicationKeys: boolean;
  bracketedPaste: boolean;
}

/** The page answers each update with "ready", and gets no further one until then. */
export interface Update {
  state?: State;
  output?: Output;
  screen?: Screen;
}

export type Message = { type: "ready" } | import("./shared/actions.js").Action;
