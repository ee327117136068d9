// The program's window: frames in, keys and the mouse out.
/** @import { Screen } from "./protocol.js" */
import { byId } from "./dom.js";
import { followPads, forgetPadState } from "./gamepad.js";
import { send } from "./server.js";

const panel = byId("screen-panel", HTMLElement);
const canvas = byId("screen", HTMLCanvasElement);
const name = byId("screen-name", HTMLElement);
const facts = byId("screen-facts", HTMLElement);
const context = canvas.getContext("2d", { alpha: false });

let running = false;
let capturesMouse = false;
let framesShown = 0;
/** @type {Set<string>} */
const held = new Set();

/** @param {boolean} isRunning */
export function setRunning(isRunning) {
  running = isRunning;
  followPads(running);
  if (!running && document.pointerLockElement) document.exitPointerLock();
}

export function focusScreen() {
  if (!panel.hidden) canvas.focus();
}

/**
 * @param {Screen} screen
 * @param {ArrayBuffer} rows
 */
export function drawScreen(screen, rows) {
  if (panel.hidden || canvas.width !== screen.width || canvas.height !== screen.height) open(screen);
  if (rows.byteLength > 0) context?.putImageData(new ImageData(new Uint8ClampedArray(rows), screen.width), 0, screen.top);
  if (name.textContent !== screen.title) name.textContent = screen.title;
  canvas.style.cursor = screen.hidesCursor ? "none" : screen.cursor;
  capturesMouse = screen.capturesMouse;
  framesShown++;
}

/** @param {Screen} screen */
function open({ width, height }) {
  const first = panel.hidden;
  Object.assign(canvas, { width, height });
  canvas.style.setProperty("--ratio", String(width / height));
  document.querySelector("main")?.classList.toggle("wide", width > 1.2 * height);
  panel.hidden = false;
  facts.textContent = `${width} × ${height}`;
  if (first && running && !(document.activeElement instanceof HTMLInputElement && document.activeElement.value)) canvas.focus();
}

setInterval(() => {
  facts.textContent = `${canvas.width} × ${canvas.height}` + (running ? ` · ${framesShown} fps` : "");
  framesShown = 0;
}, 1000);

// Whole pixels look best when enlarged well, and uneven otherwise.
new ResizeObserver(() => canvas.classList.toggle("enlarged", canvas.clientWidth * devicePixelRatio >= 2 * canvas.width)).observe(canvas);

function release() {
  held.clear();
  forgetPadState();
  send({ type: "release" });
}

canvas.addEventListener("blur", release);

canvas.addEventListener("keydown", (event) => {
  const { code, key } = event;
  if (!running || code === "F8" || (code === "Tab" && event.shiftKey) || event.metaKey) return;
  event.preventDefault();
  held.add(code);
  // A letter is the layout's. Other keys keep their US meaning, which Shift must not change.
  send({ type: "keydown", key: code, character: /^\p{L}$/u.test(key) ? key.toLowerCase().codePointAt(0) : undefined });
  const character = [...key].length === 1 && key.codePointAt(0);
  if (character && (!event.ctrlKey || event.altKey)) send({ type: "text", character });
});

canvas.addEventListener("keyup", ({ code }) => {
  if (held.delete(code)) send({ type: "keyup", key: code });
});

/** @param {MouseEvent} event */
function move(event) {
  if (!running) return;
  if (document.pointerLockElement) return send({ type: "moveby", x: Math.round(event.movementX), y: Math.round(event.movementY) });
  const box = canvas.getBoundingClientRect(), scale = canvas.width / box.width;
  send({ type: "move", x: Math.floor((event.clientX - box.left) * scale), y: Math.floor((event.clientY - box.top) * scale) });
}

canvas.addEventListener("pointermove", move);
canvas.addEventListener("contextmenu", (event) => event.preventDefault());

canvas.addEventListener("pointerdown", (event) => {
  if (document.pointerLockElement) return;
  if (running && capturesMouse) canvas.requestPointerLock()?.catch(() => {}); // the browser may refuse, and the next click asks again
  else canvas.setPointerCapture(event.pointerId);
});

canvas.addEventListener("mousedown", (event) => {
  move(event);
  if (running) send({ type: "mousedown", button: event.button + 1 });
});

canvas.addEventListener("mouseup", (event) => send({ type: "mouseup", button: event.button + 1 }));

canvas.addEventListener("wheel", (event) => {
  if (!running || document.activeElement !== canvas) return;
  event.preventDefault();
  send({ type: "wheel", x: Math.sign(event.deltaX), y: -Math.sign(event.deltaY) });
}, { passive: false });
