// The chosen frame's variables and the watched expressions, as a tree that is read as it is opened.
/** @import { Variable } from "./protocol.js" */
import { byId, element, remembered, replaceRows, span } from "./dom.js";
import { call } from "./server.js";

const list = byId("variables", HTMLElement);
const expression = byId("expression", HTMLInputElement);
const kept = remembered("variables", { open: /** @type {string[]} */ ([]), watched: /** @type {string[]} */ ([]) });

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

async function refresh() {
  const turn = ++refreshes;
  const groups = place ? await Promise.all([
    children({ path: [] }, place.function, 0),
    ...kept.watched.map(watched),
    rows({ name: "Globals", type: "", value: "", expandable: true, id: "" }, { globals: true, path: [] }, "", 0),
  ]) : [];
  if (turn === refreshes) replaceRows(list, groups.flat());
}

/** @type {(name: string, error: Error) => HTMLElement} */
const failure = (name, { message }) => element("div", { className: "row", title: message }, span("name", name), span("value failed", message));

/** @param {string} text */
async function watched(text) {
  const [first = "", ...rest] = await call("evaluate", { frame: place?.frame, expression: text }).then(
    (variable) => rows(variable, { expression: text, path: [] }, "watched", 0), (error) => [failure(text, error)]);
  const remove = element("button", { className: "remove", ariaLabel: `Stop watching ${text}` }, "×");
  remove.onclick = () => {
    kept.watched = kept.watched.filter((other) => other !== text);
    refresh();
  };
  return [element("div", { className: "watched" }, first, remove), ...rest];
}

/** @type {(node: Node, key: string, depth: number) => Promise<HTMLElement[]>} */
async function children(node, key, depth) {
  /** @type {Variable[] | Error} */
  const found = await call("variables", { frame: place?.frame, ...node }).catch((error) => error);
  if (found instanceof Error) return [failure("", found)];
  return (await Promise.all(found.map((child, i) => rows(child, { ...node, path: [...node.path, i] }, key, depth)))).flat();
}

/** @type {(variable: Variable, node: Node, parent: string, depth: number) => Promise<HTMLElement[]>} */
async function rows({ name, type, value, expandable, id }, node, parent, depth) {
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
  return open ? [row, ...(await children(node, key, depth + 1))] : [row];
}

byId("watch", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  const text = expression.value.trim();
  if (text && !kept.watched.includes(text)) kept.watched.push(text);
  expression.value = "";
  refresh();
};
