/** What an SDL program's window shows. */
export interface Frame {
  /** Counts the frames presented, from one. */
  number: number;
  width: number;
  height: number;
  /** Red, green, blue and 255 for each pixel, row by row. It is the receiver's to keep. With OpenGL it is empty. */
  pixels: Uint8ClampedArray<ArrayBuffer>;
  title: string;
  capturesMouse: boolean;
  /** A value for CSS's property of that name. */
  cursor: string;
  /** A cursor of the program's own, with the place of its hot spot. */
  cursorPicture?: { width: number; height: number; x: number; y: number; pixels: Uint8ClampedArray<ArrayBuffer> };
}

/** A piece of what an SDL program's speaker plays. */
export interface Sound {
  rate: number;
  /** The frames of silence before it. */
  gap: number;
  /** Left and right in turn. They are the receiver's to keep. */
  samples: Int16Array<ArrayBuffer>;
}

/** Input for an SDL program, with the numbers of Event in emterp's Go API. */
export interface InputEvent {
  /** In milliseconds by the program's clock. Only the option events uses it. */
  at?: number;
  kind: number;
  code?: number;
  character?: number;
  x?: number;
  y?: number;
  pad?: number;
}

export interface Options {
  /** The arguments after the program's name. */
  args?: string[];
  env?: Record<string, string>;
  /** All of the standard input. Without it, the program waits for Program.write. */
  stdin?: string | Uint8Array;
  /** Is told each time that the program looks for standard input and finds none. */
  onInputWait?(): void;
  /** These receive text as it is written. By default each line goes to the console. */
  stdout?(text: string): void;
  stderr?(text: string): void;
  /** Says that the three streams are a terminal. Lines and prompts then appear at once, and an end of input ends only one read. */
  terminal?: boolean;
  /** Is told whether the terminal should let lines be edited before it sends them, and whether it should show what is typed. */
  onTerminalMode?(mode: { lines: boolean; echo: boolean }): void;
  /** By default the terminal has 24 rows and 80 columns. */
  terminalSize?(): { rows: number; columns: number };
  /** Files for the program, by their paths. They replace preloaded ones. A snapshot has its own. */
  files?: Record<string, string | Uint8Array>;
  /** What the relative URLs of emscripten_wget resolve against. By default it is the page. */
  baseURL?: string | URL;
  /**
   * The hosts that the program may download from, each as "name", "name:port", "*.domain" or "*".
   * By default a browser's own rules apply, and elsewhere no host is allowed.
   */
  allowNet?: string[];
  /** Is told why a download, a lazy file or storage has failed. By default that goes to the console. */
  onWarning?(message: string): void;
  /** The functions that the program declares with EMTERP_IMPORT. One may return a promise, for which the program waits. */
  imports?: Record<string, (...args: any[]) => unknown>;
  /** What the JavaScript of EM_ASM and EM_JS knows as Module. It gains the exports, and views of the memory. */
  Module?: Record<string, any>;
  /** Is told how much of the program has been fetched, in bytes. */
  onProgress?(loaded: number, total: number): void;
  /** Shows an SDL program's window, and gives it input. The program's sound is played too. */
  canvas?: HTMLCanvasElement;
  /** These receive each frame that an SDL program presents, and each piece of its sound. */
  onFrame?(frame: Frame): void;
  onSound?(sound: Sound): void;
  /** A script of input for an SDL program. After a restore, the events that were played before are left out. */
  events?: InputEvent[];
  /** Decodes an MP3 file to samples at its own rate, by channel. A worker needs it, having no decoder. */
  decodeAudio?(file: ArrayBuffer, rate: number): Promise<Float32Array[]>;
  /** Makes waits advance a fake clock, as --virtual-time does. */
  virtualTime?: boolean;
  /** Where to go on from: what Program.save has returned. */
  snapshot?: Uint8Array;
}

/** A number of 32 bits or, where C takes a pointer, what it points to. That is copied in for the call, and an array back afterwards. */
export type Argument = number | string | ArrayBufferView;

export interface Program<Exports = Record<string, (...args: (Argument | bigint)[]) => Promise<unknown>>> {
  /** Runs main, or goes on from the snapshot, and gives the exit status. A trap rejects it. */
  run(): Promise<number>;
  exports: Exports;
  memory: WebAssembly.Memory;
  /** Reads UTF-8 from the memory, up to a zero byte unless its size is given. */
  text(address: number, size?: number): string;
  /** Returns a part of the memory, in place. It becomes empty when the memory grows. */
  bytes(address: number, size: number): Uint8Array<ArrayBuffer>;
  /** Adds to the standard input. Null ends it. */
  write(input: string | Uint8Array | null): void;
  /** Makes or replaces a file, with the folders above it. */
  writeFile(path: string, data: string | Uint8Array): void;
  /** Returns a copy of a file, also after the program has ended. It gives nothing for a missing file, a folder or a lazy file. */
  readFile(path: string): Uint8Array<ArrayBuffer> | undefined;
  /** Gives an SDL program an event. */
  send(event: InputEvent): void;
  /** Returns the last frame of an SDL program, also just after a restore. */
  screen(): Frame | undefined;
  /** Returns the whole state of the program, at its next wait. The program goes on. */
  save(): Promise<Uint8Array<ArrayBuffer>>;
  /** Ends the program at its next wait. What has not been settled is rejected. */
  stop(): void;
}
