// Source, or else instructions, with breakpoints. Only the lines in view are in the document, so length costs nothing.
/** @import { Breakpoint, StackFrame } from "./protocol.js" */
import { byId, element, notify, remembered, span } from "./dom.js";
import { highlight } from "./highlight.js";
import { call } from "./server.js";

const lineHeight = 20, spareLines = 20;

const view = byId("source", HTMLElement);
const list = byId("lines", HTMLElement);
const chooser = byId("files", HTMLSelectElement);
const title = byId("source-title", HTMLElement);
const excuse = byId("no-source", HTMLElement);
const search = byId("search", HTMLInputElement);
const tally = byId("matches", HTMLElement);
const kept = remembered("source", { file: "", cursor: 1, scroll: 0 });

/** @type {ReturnType<typeof highlight>} */
let lines = [];
let loaded = "";
/** Says that the lines are of an earlier build. */
let stale = false;
/** @type {string[]} */
let files = [];
/** @type {number[]} the lines that hold the text searched for */
let matches = [];
/** @type {number[]} the offset of each line, if they are instructions */
let offsets = [];
let requests = 0;
/** @type {Breakpoint[]} */
let breakpoints = [];
/** @type {StackFrame | undefined} */
let current;

/** @param {string} text is empty if there is source to show */
function explain(text) {
  excuse.textContent = text;
  excuse.hidden = !text;
  view.hidden = Boolean(text);
}

/**
 * Returns as much of the end of a path as tells it from the program's other files.
 * @param {string} path
 */
export function shortName(path) {
  const ending = (/** @type {string} */ of, /** @type {number} */ count) => of.split(/[/\\]/).slice(-count).join("/");
  const isShared = (/** @type {number} */ count) => files.some((other) => other !== path && ending(other, count) === ending(path, count));
  let count = 1;
  while (count < path.length && isShared(count)) count++;
  return ending(path, count);
}

/** Fetches the files of a new build. */
export async function loadFiles() {
  const turn = ++requests;
  stale = true;
  /** @type {{ files: string[], file: string, line: number }} */
  const { files: paths, file, line } = await call("files");
  files = paths;
  chooser.replaceChildren(...files.map((path) => element("option", { value: path, title: path }, shortName(path))));
  chooser.hidden = files.length === 0;
  chooser.value = current && !current.own ? "" : kept.file;
  if (turn !== requests) return; // a stop has chosen what to show
  if (files.length === 0) return explain("Pause to see instructions. To see source, build the program with -g or serve its .c files.");
  if (!files.includes(kept.file)) return reveal(file, line);
  const { scroll } = kept;
  if (await load(kept.file)) view.scrollTop = scroll;
}

/**
 * Reports whether the file is the one shown.
 * @param {string} file
 */
async function load(file) {
  chooser.value = kept.file = file;
  const turn = ++requests;
  if (loaded === file && !stale) return true;
  const text = await call("source", { file }).catch((error) => error);
  if (turn !== requests) return kept.file === file && loaded === file;
  [loaded, stale, offsets, title.textContent] = [file, false, [], "Source"];
  lines = text instanceof Error ? [] : highlight(text);
  explain(text instanceof Error ? text.message : "");
  findMatches();
  return true;
}

/**
 * @param {string} file
 * @param {number} line
 */
export async function reveal(file, line) {
  if (await load(file)) moveCursor(line);
}

/**
 * @param {StackFrame} frame
 * @param {number} index
 */
export async function revealInstructions(frame, index) {
  const turn = ++requests;
  /** @type {{ Offset: number, Text: string }[]} */
  const listing = await call("disassemble", { frame: index }).catch(() => []); // the program has run on
  if (turn !== requests || listing.length === 0) return;
  [loaded, chooser.value, title.textContent] = ["", "", "Instructions"];
  offsets = listing.map(({ Offset }) => Offset);
  lines = listing.map(({ Text }) => [[Text.includes("call") ? "call" : "", Text]]);
  explain("");
  findMatches();
  moveCursor(offsets.indexOf(frame.offset) + 1);
}

/** @param {number} line */
function moveCursor(line) {
  kept.cursor = line;
  const offset = (line - 1) * lineHeight - view.scrollTop;
  if (offset < lineHeight || offset > view.clientHeight - 3 * lineHeight) view.scrollTop += offset - view.clientHeight / 3;
  render();
}

/**
 * @param {Breakpoint[]} all
 * @param {StackFrame | undefined} frame the chosen one
 */
export function markLines(all, frame) {
  breakpoints = all;
  current = frame;
  render();
}

/** @type {(place: Breakpoint | StackFrame | undefined, line: number) => boolean} */
const isAt = (place, line) => (loaded ? place?.file === loaded && place.line === line : place?.offset === offsets[line - 1]);

/** @param {number} line */
const breakpointAt = (line) => breakpoints.find((b) => isAt(b, line));

/** @param {number} line */
async function toggleBreakpoint(line) {
  const old = breakpointAt(line);
  if (old) return call("clear", { id: old.id });
  /** @type {Breakpoint} */
  const made = await call("break", { file: loaded, line, offset: offsets[line - 1] });
  if (loaded && made.line !== line) notify(`Line ${line} has no code, so the breakpoint is on line ${made.line}.`);
}

/** @param {number} number */
function row(number) {
  const gutter = span("gutter", offsets[number - 1]?.toString(16) ?? String(number));
  const pieces = (lines[number - 1] ?? []).map(([kind, text]) => (kind ? span(kind, text) : text));
  const made = element("div", { id: `line-${number}`, className: "line", role: "option", ariaSelected: String(number === kept.cursor) }, gutter, ...pieces);
  made.classList.toggle("found", matches.includes(number));
  made.classList.toggle("current", isAt(current, number));
  if (made.classList.toggle("breakpoint", Boolean(breakpointAt(number)))) gutter.ariaLabel = `${number}, breakpoint`;
  made.onclick = ({ target }) => {
    kept.cursor = number;
    if (target === gutter) toggleBreakpoint(number).catch(notify);
  };
  return made;
}

function render() {
  const first = Math.max(Math.floor(view.scrollTop / lineHeight) - spareLines, 0);
  const count = Math.min(Math.ceil(view.clientHeight / lineHeight) + 2 * spareLines, lines.length - first);
  list.style.height = `${lines.length * lineHeight}px`;
  list.style.paddingTop = `${Math.min(first, lines.length) * lineHeight}px`;
  list.replaceChildren(...Array.from({ length: count }, (_, i) => row(first + i + 1)));
  view.setAttribute("aria-activedescendant", `line-${kept.cursor}`);
}

view.onscroll = () => {
  kept.scroll = view.scrollTop;
  render();
};

view.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const page = Math.floor(view.clientHeight / lineHeight);
  const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -lines.length, End: lines.length }[event.key];
  if (step) moveCursor(Math.min(Math.max(kept.cursor + step, 1), lines.length));
  else if (["b", "B", "F9", "Enter"].includes(event.key)) toggleBreakpoint(kept.cursor).catch(notify);
  else return;
  event.preventDefault();
});

function findMatches() {
  const wanted = search.value.toLowerCase();
  matches = wanted ? lines.flatMap((pieces, i) => (pieces.map(([, text]) => text).join("").toLowerCase().includes(wanted) ? [i + 1] : [])) : [];
  tally.textContent = wanted && `${matches.length} found`;
  render();
}

/** @param {number | undefined} line */
function showMatch(line) {
  if (!line) return;
  tally.textContent = `${matches.indexOf(line) + 1} of ${matches.length}`;
  moveCursor(line);
}

search.oninput = () => {
  findMatches();
  showMatch(matches.find((line) => line >= kept.cursor) ?? matches[0]);
};

search.addEventListener("keydown", ({ key, shiftKey }) => {
  if (key === "Escape") view.focus();
  else if (key === "Enter" && shiftKey) showMatch(matches.findLast((line) => line < kept.cursor) ?? matches.at(-1));
  else if (key === "Enter") showMatch(matches.find((line) => line > kept.cursor) ?? matches[0]);
});

// The browser's own search would see only the lines in view.
addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.key !== "f" || !(event.ctrlKey || event.metaKey) || view.hidden) return;
  event.preventDefault();
  search.focus();
  search.select();
});

chooser.onchange = () => reveal(chooser.value, 1);
new ResizeObserver(render).observe(view);
