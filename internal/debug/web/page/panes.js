// The dividers between panes. A pane's size is its share of the room, so it holds when the window changes.
import { element, remembered } from "./dom.js";

const smallest = 60, keyStep = 24;
/** @type {Record<string, number | undefined>} the shares that the user has set, by the pane's ID */
const shares = remembered("panes", {});

/** @type {(pane: HTMLElement, share: number | undefined) => void} */
function setShare(pane, share) {
  shares[pane.id] = share;
  pane.style.flexGrow = String(share ?? "");
}

/**
 * @param {HTMLElement} parent
 * @param {HTMLElement} first
 * @param {HTMLElement} second
 */
function divider(parent, first, second) {
  const made = element("div", { className: "divider", role: "separator", tabIndex: 0, ariaLabel: "Resize the panes" });
  const isStacked = () => getComputedStyle(parent).flexDirection === "column";
  const sizeOf = (/** @type {HTMLElement} */ pane) => pane.getBoundingClientRect()[isStacked() ? "height" : "width"];
  const along = (/** @type {PointerEvent} */ event) => (isStacked() ? event.clientY : event.clientX);

  /** @param {number} size is the first pane's, and the second gets the rest */
  function resize(size) {
    const room = sizeOf(first) + sizeOf(second);
    const total = Number(getComputedStyle(first).flexGrow) + Number(getComputedStyle(second).flexGrow);
    const part = Math.min(Math.max(size, smallest), room - smallest) / room;
    setShare(first, total * part);
    setShare(second, total * (1 - part));
  }

  made.onpointerdown = (down) => {
    const size = sizeOf(first);
    down.preventDefault();
    made.setPointerCapture(down.pointerId);
    made.onpointermove = (event) => resize(size + along(event) - along(down));
  };
  made.onpointerup = made.onpointercancel = () => (made.onpointermove = null);
  made.ondblclick = () => [first, second].forEach((pane) => setShare(pane, undefined));
  made.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    resize(sizeOf(first) + direction * keyStep);
  };
  new ResizeObserver(() => {
    made.ariaOrientation = isStacked() ? "horizontal" : "vertical";
    made.ariaValueNow = String(Math.round((100 * sizeOf(first)) / (sizeOf(first) + sizeOf(second))));
  }).observe(first);
  return made;
}

/** Puts a divider between the children of each element of the class "panes". */
export function dividePanes() {
  for (const parent of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".panes"))) {
    const panes = /** @type {HTMLElement[]} */ ([...parent.children]);
    panes.forEach((pane, i) => {
      setShare(pane, shares[pane.id]);
      const next = panes[i + 1];
      if (next) pane.after(divider(parent, pane, next));
    });
  }
}
