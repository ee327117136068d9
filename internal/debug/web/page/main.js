// The toolbar, the stack and the breakpoints, and what ties the panels to the server's state.
/** @import { Breakpoint, Place, StackFrame, State, Thread } from "./protocol.js" */
import { clearConsole, focusTerminal, print } from "./console.js";
import { byId, element, notify, remembered, replaceRows, span } from "./dom.js";
import { dividePanes } from "./panes.js";
import { drawScreen, focusScreen, setRunning } from "./screen.js";
import { call, connect, request } from "./server.js";
import { listen } from "./sound.js";
import { loadFiles, markLines, reveal, revealInstructions, shortName } from "./source.js";
import { forgetValues, showVariables } from "./variables.js";

const toggle = byId("toggle", HTMLButtonElement);
const status = byId("status", HTMLElement);
const save = byId("save", HTMLButtonElement);
const load = byId("load", HTMLButtonElement);
const restart = byId("restart", HTMLButtonElement);
const checks = byId("checks", HTMLInputElement);
const report = byId("report", HTMLElement);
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

/** The build whose files have been fetched. */
let build = -1;
let isRestarting = false;

/** @type {(text: string, isError: boolean) => void} */
function showReport(text, isError) {
  Object.assign(report, { textContent: text, hidden: !text, className: isError ? "error" : "" });
}

function showControls() {
  const phase = state?.phase ?? "offline", running = phase === "running", canGoOn = phase === "paused" || phase === "faulted";
  status.dataset.phase = phase;
  status.title = status.textContent = isRestarting ? "Building" : state?.status ?? "Not connected";
  toggle.disabled = save.disabled = !running && !canGoOn;
  load.disabled = restart.disabled = checks.disabled = !state;
  if (state && !isRestarting) checks.checked = state.checks;
  toggle.querySelector("use")?.setAttribute("href", running ? "#i-pause" : "#i-continue");
  toggle.querySelector("span")?.replaceChildren(running ? "Pause" : "Continue");
  for (const button of steps) {
    const backward = /^(back|rewind)/.test(button.dataset.command ?? "");
    // Unlike disabled, this leaves the keyboard's focus on the button during a step.
    button.ariaDisabled = String(!state || running || (!canGoOn && !backward));
  }
  setRunning(running);
}

/** @param {State} next */
function show(next) {
  const isNews = state?.stop !== next.stop || state.phase !== next.phase || state.build !== next.build;
  state = next;
  showControls();
  if (isNews) showReport(state.detail, state.phase !== "paused");
  if (build !== state.build) {
    build = state.build;
    forgetValues();
    loadFiles().then(showPlaces, notify);
  }
  document.title = `${state.program} · emterp`;
  byId("program", HTMLElement).textContent = state.program;
  const isNewStop = kept.stop !== state.stop;
  kept.stop = state.stop;
  chooseFrame(isNewStop ? state.stack.find((frame) => frame.own)?.index ?? 0 : kept.frame, isNewStop);
}

/** Lists the frames, the threads and the breakpoints. */
function showPlaces() {
  if (!state) return;
  replaceRows(byId("stack", HTMLElement), state.stack.flatMap(frameRows));
  byId("threads-panel", HTMLElement).hidden = !state.threads;
  replaceRows(byId("threads", HTMLElement), (state.threads ?? []).map(threadRow));
  replaceRows(byId("breakpoints", HTMLElement), state.breakpoints.map(breakpointRow));
}

/**
 * @param {number} index
 * @param {boolean} scroll
 */
function chooseFrame(index, scroll) {
  if (!state) return;
  const frame = state.stack.find((candidate) => candidate.index === index);
  kept.frame = index;
  showPlaces();
  if (scroll) document.querySelector("#stack [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  markLines(state.breakpoints, frame);
  showVariables(frame && { frame: index, function: frame.function, stop: state.stop });
  if (frame && !frame.own) revealInstructions(frame, index);
  else if (frame && scroll) reveal(frame.file, frame.line);
}

/** @param {Place} place */
const placeName = ({ file, line }) => (file ? `${shortName(file)}:${line}` : "");

/** @type {(frame: StackFrame, position: number, stack: StackFrame[]) => HTMLElement[]} */
function frameRows(frame, position, stack) {
  const skipped = frame.index - (stack[position - 1]?.index ?? -1) - 1;
  return skipped > 0 ? [element("li", { className: "row library" }, `… ${skipped} more`), frameRow(frame)] : [frameRow(frame)];
}

/** @type {(frame: StackFrame) => HTMLElement} */
const frameRow = (frame) => element("li", {},
  element("button", { className: frame.own ? "row" : "row library", ariaCurrent: String(frame.index === kept.frame), onclick: () => chooseFrame(frame.index, true) },
    element("span", { title: frame.function }, frame.function), span("place", frame.own ? placeName(frame) : ""),
    element("span", { className: `mode ${frame.mode}`, title: modeMeanings[frame.mode] }, frame.mode)));

/** @type {(thread: Thread) => HTMLElement} */
const threadRow = (thread) => element("li", {},
  element("button", { className: "row", ariaCurrent: String(thread.selected), onclick: () => call("thread", { id: thread.id }).catch(notify) },
    element("span", { title: thread.function }, `${thread.id} ${thread.function}`), span("place", placeName(thread)), span("mode", thread.status)));

/** @param {Breakpoint} b */
function breakpointRow(b) {
  const name = b.watched ?? (b.offset ? `${b.function} at ${b.offset.toString(16)}` : placeName(b));
  return element("li", { className: b.watched ? "row watchpoint" : "row" },
    b.offset || b.watched ? span("jump", name) : element("button", { className: "jump", onclick: () => reveal(b.file, b.line) }, name),
    element("button", { className: "remove", ariaLabel: `Remove ${name}`, onclick: () => call("clear", { id: b.id }).catch(notify) }, "×"));
}

function focusProgram() {
  focusTerminal();
  focusScreen();
}

/** @param {string} name */
function command(name) {
  call(name, { frame: kept.frame }).catch(notify);
  if (name === "continue") focusProgram();
}

/**
 * Builds the program again and starts it. The compiler's errors stay in view.
 * @param {"restart" | "checks"} name
 */
async function startAgain(name) {
  isRestarting = true;
  showControls();
  focusProgram();
  await call(name, { on: checks.checked }).catch((error) => showReport(error.message.replace(/^the /, "The "), true));
  isRestarting = false;
  showControls();
}

toggle.onclick = () => command(state?.phase === "running" ? "pause" : "continue");
restart.onclick = () => startAgain("restart");
checks.onchange = () => startAgain("checks");
for (const button of steps) button.onclick = () => button.ariaDisabled === "false" && command(button.dataset.command ?? "");

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.altKey || event.metaKey) return;
  const keys = (event.ctrlKey ? "Control+" : "") + (event.shiftKey ? "Shift+" : "") + event.key;
  const button = [toggle, ...steps].find((candidate) => candidate.ariaKeyShortcuts === keys);
  if (button) event.preventDefault();
  button?.click();
});

// After a click on one of these, Space is meant for the program. One who pressed it by key keeps their place.
for (const button of [save, load, byId("mute", HTMLButtonElement), byId("theme", HTMLButtonElement)]) {
  button.addEventListener("click", ({ detail: clicks }) => {
    if (clicks === 0) return;
    button.blur();
    focusProgram();
  });
}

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

dividePanes();
connect({
  open() {
    clearConsole();
    listen();
    build = -1;
  },
  close(cause) {
    state = undefined;
    showControls();
    showReport(`Not connected: ${cause}`, true);
  },
  update(update, pixels) {
    if (update.state) show(update.state);
    if (update.output) print(update.output);
    if (update.screen && pixels) drawScreen(update.screen, pixels);
  },
});
