// The imports that the program's user supplies.
/** @import { Guest } from "./guest.js" */
/** @import { Provider } from "./types.js" */

/**
 * Calls a function that may return a promise. JavaScript's own work cannot be saved, so neither can the program meanwhile.
 * @param {Guest} guest
 * @param {() => unknown} call
 */
export function callOut(guest, call) {
  const { wait, nested } = guest;
  /** @type {unknown} */
  let result;
  if (!wait.promised) {
    guest.nested = true;
    try {
      result = call();
    } finally {
      guest.nested = nested;
    }
    if (!(result instanceof Promise)) return result;
    wait.promised = true;
  }
  // The promise may itself wait for a call that sleeps.
  return guest.await(() => /** @type {Promise<unknown>} */ (result), false)?.value;
}

/**
 * @param {Guest} guest
 * @param {string} module
 * @param {string} name
 */
export function suppliedFunction({ options: { imports } }, module, name) {
  const call = imports?.[`${module}.${name}`] ?? imports?.[name];
  if (!call) throw new Error(`the program needs ${module}.${name}: give it in the option imports`);
  return call;
}

/**
 * @param {string} module
 * @param {string} name
 * @returns {Provider}
 */
export const supplied = (module, name) => (guest, ...args) => callOut(guest, () => suppliedFunction(guest, module, name)(...args));
