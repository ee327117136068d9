// The program's standard streams.
/** @import { Output } from "./protocol.js" */
import { byId, notify, remembered, span } from "./dom.js";
import { call } from "./server.js";

// The server keeps as much.
const maxLength = 256 << 10, maxPieces = 2000;

// eslint-disable-next-line no-control-regex -- terminal controls mean nothing here
const controls = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*|[ -/]*[0-~])|[\x00-\x08\x0b-\x1f]/g;

const log = byId("console", HTMLElement);
const line = byId("line", HTMLInputElement);
const kept = remembered("console", { draft: "" });
let length = 0;

export function clearConsole() {
  log.replaceChildren();
  length = 0;
}

/** @param {Output[]} output */
export function print(output) {
  for (const { stream, text } of output) {
    const shown = text.replace(controls, "");
    log.append(span(stream, shown));
    length += shown.length;
  }
  while (log.firstChild && log.firstChild !== log.lastChild && (length > maxLength || log.childElementCount > maxPieces)) {
    length -= log.firstChild.textContent?.length ?? 0;
    log.firstChild.remove();
  }
  follow();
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

// Lines must arrive in order, and requests need not.
let sending = Promise.resolve();

/** @param {boolean} end leaves out the newline, as at a terminal, so that an empty line is the end of the file */
function submit(end) {
  const text = line.value + (end ? "" : "\n");
  line.value = kept.draft = "";
  sending = sending.then(() => call("input", { text })).catch(notify);
}

line.value = kept.draft;
line.oninput = () => (kept.draft = line.value);

line.addEventListener("keydown", (event) => {
  if (event.key !== "d" || !event.ctrlKey) return;
  event.preventDefault();
  submit(true);
});

byId("stdin", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  submit(false);
};
