/**
 * Says why something has failed. The program learns only that it has.
 * @type {(guest: import("../guest.js").Guest, what: string, error: unknown) => void}
 */
export function warn({ options }, what, error) {
  (options.onWarning ?? console.warn)(`${what}: ${error instanceof Error ? error.message : error}`);
}
