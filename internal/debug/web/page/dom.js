// Helpers for the document. Text only ever enters it as text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(className: string, text: string) => HTMLSpanElement} */
export const span = (className, text) => element("span", { className }, text);

/**
 * Makes a button that shows one of the page's symbols.
 * @param {string} symbol
 * @param {string} label
 * @param {() => void} onclick
 */
export function iconButton(symbol, label, onclick) {
  const namespace = "http://www.w3.org/2000/svg", picture = document.createElementNS(namespace, "svg");
  picture.appendChild(document.createElementNS(namespace, "use")).setAttribute("href", `#i-${symbol}`);
  return element("button", { className: "action", title: label, ariaLabel: label, onclick }, picture);
}

/**
 * Replaces a list's rows, and keeps the keyboard's place among them.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} rows
 */
export function replaceRows(list, rows) {
  const buttons = () => [...list.querySelectorAll("button")];
  const focused = buttons().findIndex((button) => button === document.activeElement);
  list.replaceChildren(...rows);
  if (focused >= 0) (buttons()[focused] ?? buttons().at(-1))?.focus({ preventScroll: true });
}

const notice = byId("notice", HTMLElement);
let noticeTimer = 0;

/** @param {unknown} message an Error is shown as one, and for longer */
export function notify(message) {
  const failed = message instanceof Error;
  notice.textContent = failed ? message.message : String(message);
  notice.className = failed ? "error" : "";
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), failed ? 8000 : 3000);
}

/**
 * Returns an object that outlives a reload.
 * @template {object} T
 * @param {string} key
 * @param {T} defaults
 * @returns {T}
 */
export function remembered(key, defaults) {
  const name = location.pathname + key;
  const value = { ...defaults, ...JSON.parse(sessionStorage.getItem(name) ?? "{}") };
  addEventListener("pagehide", () => sessionStorage.setItem(name, JSON.stringify(value)));
  return value;
}
