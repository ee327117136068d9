// Shows a program's text as a simple terminal would. It enters the document only as text nodes.
/** @import { View } from "./protocol.js" */

const mostLines = 1000, longestLine = 2000, mostUndrawn = 200_000;
// A control sequence, one that is cut short at the end of the text, or a character.
// eslint-disable-next-line no-control-regex
const token = /\x1b\[([0-?]*)[ -/]*([@-~])|(\x1b(?:\[[0-?]{0,30})?$)|[^]/gu;

/**
 * Returns the classes of text after a sequence that sets its look. The sixteen colours are shown as eight.
 * @param {string} look
 * @param {string} parameters
 */
function restyle(look, parameters) {
  // The colours that take further numbers become the usual one.
  for (const code of parameters.replace(/\b([34])8;(5;\d+|2;\d+;\d+;\d+)/g, "$19").split(";").map(Number)) {
    if (code === 0) look = "";
    else if (code === 1 || code === 22) look = look.replace(" bold", "") + (code === 1 ? " bold" : "");
    else if (/^[39]\d$/.test(String(code))) look = `${look.replace(/ colour\d/, "")} colour${code % 10}`;
  }
  return look;
}

/**
 * @param {HTMLElement} output
 * @returns {View["write"]}
 */
export function openTerminal(output) {
  /** @type {{ stream: string, text: string }[]} */
  const undrawn = [];
  /** @type {{ textContent: string, className: string }[]} the last line, which alone can change */
  let cells = [];
  let line = output.appendChild(document.createElement("span"));
  let column = 0, look = "", cutShort = "", undrawnSize = 0, restUntil = 0;

  function drawLine() {
    /** @type {typeof cells} */
    const runs = [];
    for (const cell of cells) {
      const run = runs.at(-1);
      if (run?.className === cell.className) run.textContent += cell.textContent;
      else runs.push({ ...cell });
    }
    line.replaceChildren(...runs.map((run) => Object.assign(document.createElement("span"), run)));
  }

  function endLine() {
    drawLine();
    line.append("\n");
    line = output.appendChild(document.createElement("span"));
    cells = [];
    column = 0;
  }

  /** @param {{ stream: string, text: string }} piece */
  function interpret({ stream, text }) {
    const tokens = (cutShort + text).matchAll(token);
    cutShort = "";
    for (const [character, parameters = "", command, rest] of tokens) {
      if (rest) cutShort = rest;
      else if (command === "m") look = restyle(look, parameters);
      else if (command === "K") cells.splice(column);
      else if (command === "J" && parameters === "2") output.replaceChildren(line);
      else if (character === "\n") endLine();
      else if (character === "\r") column = 0;
      else if (character === "\b") column = Math.max(column - 1, 0);
      else if (character >= " " || character === "\t") cells[column++] = { textContent: character, className: stream + look };
      if (column >= longestLine) endLine();
    }
  }

  function draw() {
    const began = performance.now(), wasAtEnd = output.scrollHeight - output.scrollTop - output.clientHeight < 30;
    undrawn.splice(0).forEach(interpret);
    undrawnSize = 0;
    drawLine();
    for (let surplus = output.childElementCount - mostLines; surplus > 0; surplus--) output.firstElementChild?.remove();
    if (wasAtEnd) output.scrollTop = output.scrollHeight;
    // However fast the text comes, most of the page's time is left for the user.
    restUntil = performance.now() + 3 * (performance.now() - began);
  }

  // A screen or an input line that appears takes room from the console.
  new ResizeObserver(() => (output.scrollTop = output.scrollHeight)).observe(output);

  return (stream, whole) => {
    // What would scroll away at once is never drawn.
    const text = whole.slice(-mostUndrawn).split("\n").slice(-mostLines).join("\n");
    if (undrawn.push({ stream, text }) === 1) setTimeout(draw, restUntil - performance.now());
    undrawnSize += weight(text);
    while (undrawnSize > 2 * mostUndrawn && undrawn.length > 1) undrawnSize -= weight(undrawn.shift()?.text ?? "");
  };
}

/**
 * Counts a text's characters, and each of its lines as its share of the most that is shown.
 * @param {string} text
 */
const weight = (text) => 1 + text.length + (text.split("\n").length - 1) * (mostUndrawn / mostLines);
