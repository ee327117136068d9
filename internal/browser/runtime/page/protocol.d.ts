// What the page and the runner of its program say to each other.
import type { Frame, InputEvent, Sound } from "../api.js";

export type Stream = "stdout" | "stderr";

export type Request =
  | { type: "start"; args?: string[]; stdin?: string; snapshot?: Uint8Array }
  | { type: "input"; text: string | null }
  | { type: "event"; event: InputEvent }
  /** "shown" answers each frame. */
  | { type: "shown" | "save" | "stop" };

export type Report =
  | { type: "progress"; loaded: number; total: number }
  | { type: "started"; restored: boolean }
  /** The program has begun to look for standard input. */
  | { type: "reading" }
  | { type: "mode"; lines: boolean; echo: boolean }
  | { type: Stream; text: string }
  | { type: "frame"; frame: Frame }
  | { type: "sound"; sound: Sound }
  /** The reply is the samples by channel, or no channels for a damaged file. */
  | { type: "decode"; file: ArrayBuffer; rate: number; reply: MessagePort }
  | { type: "saved"; snapshot: Uint8Array<ArrayBuffer> }
  | { type: "exited"; status: number }
  /** After "refused" the program goes on, and after "failed" it does not. */
  | { type: "refused" | "failed"; text: string };

export type Post = (report: Report, transfer?: Transferable[]) => void;

/** Where a page shows what the program writes, and how far it has loaded. */
export interface View {
  /** A note is the page's own, or an echo of input. */
  write(stream: Stream | "note", text: string): void;
  status(text: string, isError?: boolean): void;
}
