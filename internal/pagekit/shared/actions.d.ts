/** Something that the user did. A key is named as in KeyboardEvent.code. */
export type Action =
  | { type: "release" }
  | { type: "keydown" | "keyup"; key: string; character?: number }
  | { type: "padattach" | "paddetach"; pad: number }
  | { type: "paddown" | "padup"; pad: number; button: number }
  | { type: "padaxis"; pad: number; axis: number; x: number }
  | { type: "text"; character: number }
  | { type: "move" | "moveby" | "wheel"; x: number; y: number }
  | { type: "mousedown" | "mouseup"; button: number };
