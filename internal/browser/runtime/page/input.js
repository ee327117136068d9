// The line in which the user types the standard input.
/** @import { Request, View } from "./protocol.js" */
import { byId, update } from "./dom.js";

/** @type {Record<string, string>} */
const keySequences = {
  Enter: "\n", Backspace: "\x7f", Escape: "\x1b", Delete: "\x1b[3~", Home: "\x1b[H", End: "\x1b[F",
  ArrowUp: "\x1b[A", ArrowDown: "\x1b[B", ArrowRight: "\x1b[C", ArrowLeft: "\x1b[D",
};

/**
 * Returns what a terminal sends for a key that makes no text.
 * @param {KeyboardEvent} event
 */
const sequenceOf = ({ key, ctrlKey, altKey }) =>
  (ctrlKey && !altKey && /^[a-z]$/.test(key) ? String.fromCharCode(key.charCodeAt(0) & 31) : keySequences[key]);

/**
 * @param {(request: Request) => void} send
 * @param {View} view
 */
export function offerInput(send, view) {
  const field = /** @type {HTMLInputElement | null} */ (byId("input"));
  if (!field) return undefined;
  let mode = { lines: true, echo: true };

  /** Sends what is in the field, and an ending. Sending nothing ends the input. */
  const submit = (ending = "") => {
    const text = field.value + ending;
    field.value = "";
    if (mode.echo) view.write("note", text);
    send({ type: "input", text: text || null });
  };

  field.addEventListener("keydown", (event) => {
    const lineEnding = event.key === "Enter" ? "\n" : event.ctrlKey && event.key === "d" ? "" : undefined;
    const ending = IMPORTS.tty_set && !mode.lines ? sequenceOf(event) : lineEnding;
    if (ending === undefined || event.isComposing) return;
    event.preventDefault();
    submit(ending);
  });
  if (IMPORTS.tty_set) field.addEventListener("input", () => !mode.lines && field.value && submit());
  update("end", { onclick: () => submit() });

  return {
    /** @param {boolean} wanted */
    show(wanted) {
      field.hidden = !wanted;
      update("end", { hidden: !wanted });
      if (wanted) field.focus();
    },
    /** @param {typeof mode} chosen */
    setMode(chosen) {
      mode = chosen;
      field.type = mode.lines && !mode.echo ? "password" : "text";
    },
  };
}
