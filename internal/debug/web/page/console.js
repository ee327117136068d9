// The program's terminal. The server emulates it, and sends lines of styled text.
/** @import { ConsoleMode, Output, Run } from "./protocol.js" */
import { byId, element, notify, remembered, span } from "./dom.js";
import { sequenceOf } from "./keys.js";
import { call } from "./server.js";

// However JSON spells them, this many characters fit in a request.
const maxCharactersSent = 4096;

const panel = byId("console-panel", HTMLElement);
const log = byId("console", HTMLElement);
const field = byId("line", HTMLInputElement);
const kept = remembered("console", { draft: "" });

/** The lines on the page. The first has the number `first`. @type {HTMLElement[]} */
let lines = [], first = 0;

/** @type {ConsoleMode} */
let mode = { rows: 24, columns: 80, raw: false, echo: true, signals: true, alternate: false, applicationKeys: false, bracketedPaste: false };

export function clearConsole() {
  log.replaceChildren();
  lines = [];
}

/** Gives the keyboard to a program that reads single keys. */
export function focusTerminal() {
  if (mode.raw) field.focus();
}

/** @param {Run} run */
function spanOf(run) {
  const made = span(run.class ?? "", run.text);
  if (run.foreground) made.style.setProperty("--ink", run.foreground);
  if (run.background) made.style.setProperty("--paper", run.background);
  return made;
}

/** @param {Output} output */
export function print(output) {
  const old = lines, start = output.first - first;
  old.forEach((line, i) => (i < start || first + i >= output.end) && line.remove());
  const above = new DocumentFragment(), below = new DocumentFragment();
  lines = Array.from({ length: output.end - output.first }, (_, i) => {
    const line = old[start + i] ?? (start + i < 0 ? above : below).appendChild(element("div", {}));
    const runs = output.lines[output.first + i];
    if (runs) line.replaceChildren(...runs.map(spanOf), "\n");
    return line;
  });
  first = output.first;
  log.prepend(above);
  log.append(below);
  setMode(output.mode);
  follow();
}

/** @param {ConsoleMode} next */
function setMode(next) {
  const hidden = !next.raw && !next.echo;
  // What was typed unseen must not be revealed.
  if (field.type === "password" && !hidden) setDraft("");
  if (next.raw && !mode.raw && document.activeElement === document.body) field.focus();
  mode = next;
  field.type = hidden ? "password" : "text";
  field.placeholder = mode.raw ? "Keys go to the program. Shift+Tab leaves." : "Type input, then Enter. Ctrl+D ends it.";
  log.classList.toggle("grid", mode.raw || mode.alternate);
  log.style.setProperty("--columns", String(mode.columns));
  // A screen reader would read out every frame of a game.
  log.ariaLive = mode.raw ? "off" : "polite";
}

// The end stays in view until the user scrolls up from it.
let following = true, lastTop = 0;

function follow() {
  if (following) log.scrollTop = log.scrollHeight;
  lastTop = log.scrollTop;
}

log.onscroll = () => {
  following = log.scrollTop + log.clientHeight >= log.scrollHeight - 4 || (following && log.scrollTop >= lastTop);
};

new ResizeObserver(follow).observe(log);

/** @param {string} text */
function setDraft(text) {
  field.value = text;
  kept.draft = mode.echo ? text : "";
}

// Input must arrive in order, and requests need not.
let sending = Promise.resolve();

/** @param {string} text is empty for the end of the file */
function send(text) {
  following = true;
  sending = sending.then(async () => {
    const rest = [...text];
    try {
      do {
        await call("input", { text: rest.slice(0, maxCharactersSent).join("") });
        rest.splice(0, maxCharactersSent);
      } while (rest.length > 0);
    } catch (error) {
      const line = rest.join("").replace(/\n$/, "");
      if (!mode.raw && !field.value && !line.includes("\n")) setDraft(line);
      notify(error);
    }
  });
}

/** @param {string} ending */
function submit(ending) {
  send(field.value + ending);
  setDraft("");
}

/** Passes on text as soon as it is composed, if the program does not wait for whole lines. */
function takeText() {
  if (mode.raw && field.value) submit("");
  else setDraft(field.value);
}

field.value = kept.draft;
field.addEventListener("input", (event) => event instanceof InputEvent && event.isComposing || takeText());
field.addEventListener("compositionend", takeText);

byId("stdin", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  submit(mode.raw ? "\r" : "\n");
};

const hasSelection = () => field.selectionStart !== field.selectionEnd || getSelection()?.isCollapsed === false;

panel.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const control = event.ctrlKey && !event.shiftKey && !event.altKey ? event.key : "";
  if (control === "v" || (control === "c" && hasSelection())) return;
  const sequence = mode.raw ? sequenceOf(event, mode.applicationKeys) : undefined;
  if (control === "c" && mode.signals) call("pause").catch(notify);
  else if (sequence) send(sequence);
  else if (control === "d") submit("");
  else {
    // The character goes wherever the focus is once this event is over.
    if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) field.focus();
    return;
  }
  event.preventDefault();
});

log.onclick = () => hasSelection() || field.focus();

panel.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text/plain").replace(/\r\n?/g, "\n") ?? "";
  if (!text || (!mode.raw && !text.includes("\n") && event.target === field)) return;
  event.preventDefault();
  if (mode.raw) {
    const keys = text.replaceAll("\n", "\r");
    send(mode.bracketedPaste ? `\x1b[200~${keys.replaceAll("\x1b", "")}\x1b[201~` : keys);
    return;
  }
  // Whole lines go at once, and the last stays to be finished.
  const before = field.value.slice(0, field.selectionStart ?? 0) + text, end = before.lastIndexOf("\n") + 1;
  if (end > 0) send(before.slice(0, end));
  setDraft(before.slice(end) + field.value.slice(field.selectionEnd ?? 0));
});
