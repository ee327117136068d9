// The screen's place in the page: its size, its title, and the buttons that go with it.
/** @import { Frame } from "../api.js" */
/** @import { Request } from "./protocol.js" */
import { Screen } from "../screen/screen.js";
import { byId, update } from "./dom.js";
import { shellModule } from "./shell.js";

/**
 * Shows the standard page's stage once the canvas has a size, which OpenGL sets without a frame.
 * @param {HTMLCanvasElement} canvas
 * @param {Screen} screen
 */
function followSize(canvas, screen) {
  new MutationObserver(() => {
    canvas.style.setProperty("--width", String(canvas.width));
    canvas.style.setProperty("--height", String(canvas.height));
    if (!byId("stage")?.hidden) return;
    update("stage", { hidden: false });
    screen.focusUnlessTyping();
  }).observe(canvas, { attributeFilter: ["width", "height"] });
  // Whole pixels look best when enlarged well, and uneven otherwise.
  new ResizeObserver(() => canvas.classList.toggle("enlarged", canvas.clientWidth * devicePixelRatio >= 2 * canvas.width)).observe(canvas);
}

/** @param {Screen} screen */
function offerButtons(screen) {
  const fullScreen = () => byId("stage") ?? screen.canvas;
  update("fullscreen", { hidden: !document.fullscreenEnabled, onclick: () => fullScreen().requestFullscreen() });
  update("scale", { onclick: () => update("scale", { ariaPressed: String(screen.canvas.classList.toggle("unscaled")) }) });
  update("keyboard", { onclick: () => screen.showKeyboard() });
  // The game keeps the keys when a button is clicked, so that Space does not press that again.
  for (const id of ["fullscreen", "scale", "mute", "save", "restore", "download", "open", "restart"]) {
    byId(id)?.addEventListener("click", () => screen.focusUnlessTyping());
  }
  for (const button of /** @type {NodeListOf<HTMLButtonElement>} */ (document.querySelectorAll("button[data-key]"))) {
    const key = button.dataset.key ?? "";
    button.onpointerdown = (event) => {
      event.preventDefault();
      screen.act({ type: "keydown", key });
    };
    button.onpointerup = button.onpointerleave = () => screen.act({ type: "keyup", key });
  }
}

/** @param {(request: Request) => void} send */
export function openStage(send) {
  const canvas = /** @type {HTMLCanvasElement | undefined} */ (HAS_SHELL ? shellModule().canvas : byId("canvas"))
    ?? (shellModule().canvas = document.body.appendChild(document.createElement("canvas")));
  const screen = new Screen(canvas, (event) => send({ type: "event", event }));
  if (!HAS_SHELL) followSize(canvas, screen);
  offerButtons(screen);

  return {
    /** @param {boolean} running */
    setRunning(running) {
      screen.setRunning(running);
      if (running) screen.releaseKeys();
    },
    /** @param {Frame} frame */
    show(frame) {
      screen.show(frame);
      requestAnimationFrame(() => send({ type: "shown" }));
      if (!frame.title || frame.title === document.title) return;
      document.title = frame.title;
      if (!HAS_SHELL) update("name", { textContent: frame.title });
    },
  };
}
