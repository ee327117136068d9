// The toolbar, the stack and the breakpoints, and what ties the panels to the server's state.
/** @import { Breakpoint, Place, StackFrame, State, Thread } from "./protocol.js" */
import { clearConsole, print } from "./console.js";
import { baseName, byId, element, notify, remembered, replaceRows, span } from "./dom.js";
import { drawScreen, focusScreen, setRunning } from "./screen.js";
import { call, connect, request } from "./server.js";
import { listen } from "./sound.js";
import { loadFiles, markLines, reveal, revealInstructions } from "./source.js";
import { showVariables } from "./variables.js";

const toggle = byId("toggle", HTMLButtonElement);
const status = byId("status", HTMLElement);
const save = byId("save", HTMLButtonElement);
const load = byId("load", HTMLButtonElement);
const restart = byId("restart", HTMLButtonElement);
const chooser = byId("snapshot", HTMLInputElement);
const steps = [...document.querySelectorAll("button")].filter((button) => button.dataset.command);
const kept = remembered("main", { stop: -1, frame: 0 });

const modeMeanings = {
  native: "Not in the list: compiled",
  bytecode: "In the list: interpreted",
  hot: "In the list: compiled, and able to stop",
};

/** @type {State | undefined} */
let state;

/** @param {State | undefined} next is undefined without a server */
function show(next) {
  state = next;
  const phase = state?.phase ?? "offline", running = phase === "running";
  status.dataset.phase = phase;
  status.title = status.textContent = state?.status ?? "Not connected. Is emterp serve still running?";
  toggle.disabled = save.disabled = !running && phase !== "paused";
  load.disabled = restart.disabled = !state;
  toggle.querySelector("use")?.setAttribute("href", running ? "#i-pause" : "#i-continue");
  toggle.querySelector("span")?.replaceChildren(running ? "Pause" : "Continue");
  for (const button of steps) {
    const backward = ["back", "rewind"].includes(button.dataset.command ?? "");
    // Unlike disabled, this leaves the keyboard's focus on the button during a step.
    button.ariaDisabled = String(!state || running || (phase !== "paused" && !backward));
  }
  setRunning(running);
  if (!state) return;
  document.title = `${state.program} · emterp`;
  byId("program", HTMLElement).textContent = state.program;
  replaceRows(byId("breakpoints", HTMLElement), state.breakpoints.map(breakpointRow));
  byId("threads-panel", HTMLElement).hidden = !state.threads;
  replaceRows(byId("threads", HTMLElement), (state.threads ?? []).map(threadRow));
  const isNewStop = kept.stop !== state.stop;
  kept.stop = state.stop;
  chooseFrame(isNewStop ? Math.max(state.stack.findIndex((frame) => frame.own), 0) : kept.frame, isNewStop);
}

/**
 * @param {number} index
 * @param {boolean} scroll
 */
function chooseFrame(index, scroll) {
  if (!state) return;
  const frame = state.stack[(kept.frame = index)];
  replaceRows(byId("stack", HTMLElement), state.stack.map(frameRow));
  markLines(state.breakpoints, frame);
  showVariables(frame && { frame: index, function: frame.function, stop: state.stop });
  if (frame && !frame.own) revealInstructions(frame, index);
  else if (frame && scroll) reveal(frame.file, frame.line);
}

/** @param {Place} place */
const placeName = ({ file, line }) => (file ? `${baseName(file)}:${line}` : "");

/** @type {(frame: StackFrame, index: number) => HTMLElement} */
const frameRow = (frame, index) => element("li", {},
  element("button", { className: frame.own ? "row" : "row library", ariaCurrent: String(index === kept.frame), onclick: () => chooseFrame(index, true) },
    element("span", { title: frame.function }, frame.function), span("place", frame.own ? placeName(frame) : ""),
    element("span", { className: `mode ${frame.mode}`, title: modeMeanings[frame.mode] }, frame.mode)));

/** @type {(thread: Thread) => HTMLElement} */
const threadRow = (thread) => element("li", {},
  element("button", { className: "row", ariaCurrent: String(thread.selected), onclick: () => call("thread", { id: thread.id }).catch(notify) },
    element("span", { title: thread.function }, `${thread.id} ${thread.function}`), span("place", placeName(thread)), span("mode", thread.status)));

/** @param {Breakpoint} b */
function breakpointRow(b) {
  const name = b.offset ? `${b.function} at ${b.offset.toString(16)}` : placeName(b);
  return element("li", { className: "row" },
    b.offset ? span("jump", name) : element("button", { className: "jump", onclick: () => reveal(b.file, b.line) }, name),
    element("button", { className: "remove", ariaLabel: `Remove ${name}`, onclick: () => call("clear", { id: b.id }).catch(notify) }, "×"));
}

/** @param {string} name */
function command(name) {
  call(name, { frame: kept.frame }).catch(notify);
  if (name === "continue" || name === "restart") focusScreen();
}

toggle.onclick = () => command(state?.phase === "running" ? "pause" : "continue");
restart.onclick = () => command("restart");
for (const button of steps) button.onclick = () => button.ariaDisabled === "false" && command(button.dataset.command ?? "");

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey) return;
  const keys = (event.shiftKey ? "Shift+" : "") + event.key;
  const button = [toggle, ...steps].find((candidate) => candidate.ariaKeyShortcuts === keys);
  if (button) event.preventDefault();
  button?.click();
});

async function saveSnapshot() {
  const url = URL.createObjectURL(await (await request("snapshot")).blob());
  element("a", { href: url, download: `${state?.program.replace(/\.\w+$/, "")}.snap` }).click();
  setTimeout(URL.revokeObjectURL, 60_000, url);
}

/** @param {File} file */
async function loadSnapshot(file) {
  await request("snapshot", { method: "POST", body: file });
  notify(`Loaded ${file.name}. Press Continue to go on.`);
}

save.onclick = () => saveSnapshot().catch(notify);
load.onclick = () => chooser.click();
chooser.onchange = () => {
  const file = chooser.files?.[0];
  if (file) loadSnapshot(file).catch(notify);
  chooser.value = "";
};

const root = document.documentElement.dataset;
root.theme = localStorage.getItem("theme") ?? "";
byId("theme", HTMLButtonElement).onclick = () => {
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.theme = dark ? "light" : "dark"));
};

connect({
  open() {
    clearConsole();
    listen();
    loadFiles().catch(notify);
  },
  close: () => show(undefined),
  update(update, pixels) {
    if (update.state) show(update.state);
    if (update.output) print(update.output);
    if (update.screen && pixels) drawScreen(update.screen, pixels);
  },
});
