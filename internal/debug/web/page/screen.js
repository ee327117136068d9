// The program's window: frames in, keys and the mouse out.
/** @import { Screen } from "./protocol.js" */
import { byId } from "./dom.js";
import { send } from "./server.js";
import { Controls } from "./shared/controls.js";
import { textField } from "./shared/text.js";

const panel = byId("screen-panel", HTMLElement);
const canvas = byId("screen", HTMLCanvasElement);
const name = byId("screen-name", HTMLElement);
const facts = byId("screen-facts", HTMLElement);
const context = canvas.getContext("2d", { alpha: false });
const keyboard = Object.assign(textField(send), { id: "keyboard" });
const controls = new Controls(canvas, keyboard, ["F8"], send);
keyboard.setAttribute("aria-describedby", "screen-hint");
keyboard.readOnly = true;
canvas.after(keyboard);

let framesShown = 0;

/** @param {boolean} isRunning */
export function setRunning(isRunning) {
  controls.running = isRunning;
  keyboard.readOnly = !isRunning; // so that it gathers no text during a pause
}

export function focusScreen() {
  if (!panel.hidden) keyboard.focus({ preventScroll: true });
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
  controls.capturesMouse = screen.capturesMouse;
  framesShown++;
}

/** @param {Screen} screen */
function open({ width, height }) {
  const first = panel.hidden;
  Object.assign(canvas, { width, height });
  canvas.style.setProperty("--ratio", String(width / height));
  const layout = document.querySelector("main")?.classList, isWide = width > 1.2 * height;
  layout?.toggle("wide", isWide);
  layout?.toggle("upright", !isWide);
  panel.hidden = false;
  facts.textContent = `${width} × ${height}`;
  if (first && controls.running && !(document.activeElement instanceof HTMLInputElement && document.activeElement.value)) focusScreen();
}

setInterval(() => {
  facts.textContent = `${canvas.width} × ${canvas.height}` + (controls.running ? ` · ${framesShown} fps` : "");
  framesShown = 0;
}, 1000);

// Whole pixels look best when enlarged well, and uneven otherwise.
new ResizeObserver(() => canvas.classList.toggle("enlarged", canvas.clientWidth * devicePixelRatio >= 2 * canvas.width)).observe(canvas);
