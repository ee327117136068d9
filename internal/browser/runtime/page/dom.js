// Finds the page's parts. A page of the user's own may lack any of them.

/** @param {string} id */
export const byId = (id) => document.getElementById(id);

/**
 * Changes an element's properties, if it is there.
 * @param {string} id
 * @param {Partial<HTMLButtonElement | HTMLProgressElement>} properties
 */
export function update(id, properties) {
  Object.assign(byId(id) ?? {}, properties);
}
