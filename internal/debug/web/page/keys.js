// What an xterm sends for the keys that are not text.

/** @type {Record<string, string | undefined>} */
const controls = { Enter: "\r", Backspace: "\x7f", Tab: "\t", Escape: "\x1b" };

/** @type {Record<string, string | undefined>} */
const letters = { ArrowUp: "A", ArrowDown: "B", ArrowRight: "C", ArrowLeft: "D", End: "F", Home: "H", F1: "P", F2: "Q", F3: "R", F4: "S" };

/**
 * F8, F10 and F11 are the debugger's.
 * @type {Record<string, number | undefined>}
 */
const numbers = { Insert: 2, Delete: 3, PageUp: 5, PageDown: 6, F5: 15, F6: 17, F7: 18, F9: 20, F12: 24 };

/**
 * Returns nothing for a key that makes text, or that is left to the page or the browser.
 * @param {KeyboardEvent} event
 * @param {boolean} applicationKeys is the mode that curses asks for
 */
export function sequenceOf(event, applicationKeys) {
  const { key, shiftKey, altKey, ctrlKey } = event;
  if (event.metaKey || (shiftKey && (key === "Tab" || key === "Insert"))) return undefined;
  const modifiers = Number(shiftKey) + 2 * Number(altKey) + 4 * Number(ctrlKey), prefix = altKey ? "\x1b" : "";
  if (controls[key]) return prefix + controls[key];
  if (numbers[key]) return `\x1b[${numbers[key]}${modifiers ? `;${modifiers + 1}` : ""}~`;
  if (letters[key] && modifiers) return `\x1b[1;${modifiers + 1}${letters[key]}`;
  if (letters[key]) return (applicationKeys || key.startsWith("F") ? "\x1bO" : "\x1b[") + letters[key];
  // Ctrl with Alt is how Windows reports AltGr, which makes text.
  if (ctrlKey && !altKey && /^[ @-_a-z]$/.test(key) && !(shiftKey && /[a-z]/i.test(key))) return String.fromCharCode(key.charCodeAt(0) & 31);
  return altKey && !ctrlKey && /^[a-z]$/i.test(key) ? prefix + key : undefined;
}
