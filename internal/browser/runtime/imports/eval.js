// emscripten_run_script, which alone needs eval.
/** @import { Provider } from "../types.js" */
import { scopeOf } from "../inline.js";

/** The script sees Module and what it holds, and gives the value of its last statement. */
const evaluate = (/** @type {Record<string, unknown>} */ Module, /** @type {string} */ script) =>
  new Function("Module", "script", "with (Module) return eval(script)")(Module, script);

/** @type {Provider} */
export const run_script = (guest, script) => Number(evaluate(scopeOf(guest).Module, guest.text(script)));

/**
 * Returns text for the caller to free, or null.
 * @type {Provider}
 */
export function run_script_string(guest, script) {
  const { Module } = scopeOf(guest), value = evaluate(Module, guest.text(script));
  return value === undefined || value === null ? 0 : Module.stringToNewUTF8(String(value));
}
