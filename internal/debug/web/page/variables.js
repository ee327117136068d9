// The chosen frame's variables and the watched expressions, as a tree that is read as it is opened.
/** @import { Variable } from "./protocol.js" */
import { byId, element, iconButton, notify, remembered, replaceRows, span } from "./dom.js";
import { call } from "./server.js";

const list = byId("variables", HTMLElement);
const expression = byId("expression", HTMLInputElement);
const kept = remembered("variables", { open: /** @type {string[]} */ ([]), watched: /** @type {string[]} */ ([]), draft: "" });

/**
 * A node is found from a root, the locals or an expression, by the index of each child on the way.
 * @typedef {{ expression?: string, globals?: boolean, path: number[] }} Node
 * @typedef {{ frame: number, function: string, stop: number }} Place
 */

/** @type {Place | undefined} */
let place;
let refreshes = 0;
/** The values last shown, and those at the stop before, by ID. */
let values = new Map(), earlier = new Map(), valuesStop = 0;

/** @param {Place | undefined} chosen */
export function showVariables(chosen) {
  place = chosen;
  if (chosen && chosen.stop !== valuesStop) [earlier, values, valuesStop] = [values, new Map(), chosen.stop];
  refresh();
}

/** The values of one run say nothing about the next. */
export function forgetValues() {
  [earlier, values] = [new Map(), new Map()];
}

/** The watch that was typed last, until it has been scrolled into view. */
let added = "";

async function refresh() {
  const turn = ++refreshes;
  const groups = place ? await Promise.all([
    children({ path: [] }, place.function, 0),
    ...kept.watched.map(watched),
    rows({ name: "Globals", type: "", value: "", expandable: true, watchable: false, id: "" }, { globals: true, path: [] }, "", 0),
  ]) : kept.watched.map((text) => [removable(text, plainRow(text, "unknown", "shown at a stop"))]);
  if (turn !== refreshes) return;
  replaceRows(list, groups.flat());
  list.querySelectorAll(".watched")[kept.watched.indexOf(added)]?.scrollIntoView({ block: "nearest" });
  added = "";
}

/** @type {(name: string, kind: "failed" | "unknown", text: string) => HTMLElement} */
const plainRow = (name, kind, text) => element("div", { className: "variable" }, element("div", { className: "row" }, span("name", name), span(`value ${kind}`, text)));

/**
 * Makes a row that of a watched expression.
 * @param {string} text
 * @param {HTMLElement} row
 */
function removable(text, row) {
  const remove = element("button", { className: "remove", title: "Remove", ariaLabel: `Stop watching ${text}` }, "×");
  remove.onclick = () => {
    kept.watched = kept.watched.filter((other) => other !== text);
    refresh();
  };
  row.classList.add("watched");
  row.append(remove);
  return row;
}

/** @param {string} text */
async function watched(text) {
  const found = await call("evaluate", { frame: place?.frame, expression: text }).then(
    (variable) => rows(variable, { expression: text, path: [] }, "watched", 0), (error) => [plainRow(text, "failed", error.message)]);
  return found.map((row, i) => (i === 0 ? removable(text, row) : row));
}

/** @type {(name: string, node: Node) => HTMLElement[]} */
function actions(name, node) {
  const ask = (/** @type {string} */ what) => () => call(what, { frame: place?.frame, ...node }).catch(notify);
  return [iconButton("last-change", `Back to where ${name} was last changed`, ask("last-change")), iconButton("watch", `Stop when ${name} changes`, ask("watch"))];
}

/** @type {(node: Node, key: string, depth: number) => Promise<HTMLElement[]>} */
async function children(node, key, depth) {
  /** @type {Variable[] | Error} */
  const found = await call("variables", { frame: place?.frame, ...node }).catch((error) => error);
  if (found instanceof Error) return [plainRow("", "failed", found.message)];
  return (await Promise.all(found.map((child, i) => rows(child, { ...node, path: [...node.path, i] }, key, depth)))).flat();
}

/** @type {(variable: Variable, node: Node, parent: string, depth: number) => Promise<HTMLElement[]>} */
async function rows({ name, type, value, expandable, watchable, id }, node, parent, depth) {
  const key = `${parent}/${name}`, open = expandable && kept.open.includes(key);
  const changed = id !== "" && earlier.has(id) && earlier.get(id) !== value;
  values.set(id, value);
  const row = element(expandable ? "button" : "div", { className: "row", title: type && `${type} ${name} = ${value}` },
    span("name", name), span(changed ? "value changed" : "value", value));
  row.style.setProperty("--depth", String(depth));
  if (expandable) {
    row.ariaExpanded = String(open);
    row.onclick = () => {
      kept.open = open ? kept.open.filter((other) => other !== key) : [...kept.open, key];
      refresh();
    };
  }
  const whole = element("div", { className: "variable" }, row, ...(watchable ? actions(name, node) : []));
  return open ? [whole, ...(await children(node, key, depth + 1))] : [whole];
}

expression.value = kept.draft;
expression.oninput = () => (kept.draft = expression.value);

byId("watch", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  const text = expression.value.trim();
  if (text && !kept.watched.includes(text)) kept.watched.push(text);
  expression.value = kept.draft = "";
  added = text;
  refresh();
};
