// C++ objects, and what is known of their lives. bind/objects.go follows the same rules.
/** @import { Binding, Class, Life } from "../types.js" */
import { checkAddress } from "./memory.js";

/**
 * What an object has under the name $, which no member is given.
 * @typedef {object} Core
 * @property {Binding} b
 * @property {number} index of its class
 * @property {number[]} addresses by the index of its class and of each base
 * @property {Life} life
 */

const gone = "has been destroyed or handed over";

/**
 * Gives the classes their prototypes, and returns what stands for each among the exports.
 * @param {Binding} b
 * @param {Class[]} classes
 */
export function defineClasses(b, classes) {
  b.classes = classes;
  /** @type {(c: Class) => PropertyDescriptorMap} */
  const membersOf = ({ bases, members }) =>
    Object.assign({}, ...bases.map(([base]) => membersOf(/** @type {Class} */ (classes[base]))).reverse(), Object.getOwnPropertyDescriptors(members));
  return classes.map((c, index) => {
    c.Handle = Object.defineProperty(class {
      /** @param {Core} value */
      constructor(value) {
        this.$ = value;
      }
      address() {
        return this.$.addresses[index];
      }
    }, "name", { value: c.name });
    const members = membersOf(c);
    if (!Object.hasOwn(c.members, "destroy")) delete members.destroy;
    Object.defineProperties(c.Handle.prototype, members);
    return {
      ...c.statics,
      at(/** @type {number} */ address) {
        checkAddress(b, address, c.size);
        return pointed(b, index, address);
      },
      [Symbol.hasInstance]: (/** @type {any} */ value) => value?.$?.b === b && value.$.addresses[index] > 0,
    };
  });
}

/**
 * Returns the address of a living object, as one of its classes.
 * @param {Binding} b
 * @param {number} index
 * @param {any} object
 * @returns {number}
 */
export function addressOf(b, index, object) {
  /** @type {Core | undefined} */
  const found = object?.$, address = found?.addresses[index];
  if (address !== undefined && found?.b === b && found.life.holder.ended === null) return address;
  throw refusal(b, index, found);
}

/**
 * Is apart from addressOf so that the engine inlines that.
 * @param {Binding} b
 * @param {number} index
 * @param {Core | undefined} found
 */
function refusal(b, index, found) {
  const name = b.classes[index]?.name;
  if (!found?.addresses[index] || found.b !== b) return new TypeError(`an object of this program's class ${name} is needed`);
  return new Error(`this ${name} ${found.life.holder === found.life ? "" : "belongs to an object that "}${found.life.holder.ended}`);
}

/**
 * Is addressOf, and keeps the object from being destroyed during the call.
 * @param {Binding} b
 * @param {number} index
 * @param {any} object
 */
export function hold(b, index, object) {
  const address = addressOf(b, index, object), { holder } = /** @type {Core} */ (object.$).life;
  holder.busy++;
  b.undo.push(() => holder.busy--);
  return address;
}

/**
 * Is hold for an object that the program is to take over.
 * @param {Binding} b
 * @param {number} index
 * @param {any} object
 */
export function offer(b, index, object) {
  const address = hold(b, index, object), { life } = /** @type {Core} */ (object.$);
  const why = life.borrowed ? "a part of something else, or a reference" : life.busy > 1 && "in use by a call";
  if (why) throw new Error(`this ${b.classes[index]?.name} is ${why}, so it cannot be destroyed or handed over`);
  return address;
}

/**
 * Ends the life of an object that has been offered, once the call has been made.
 * @param {Binding} b
 * @param {any} object
 */
export function handOver(b, object) {
  if (object) end(b, object.$.life, gone);
}

/**
 * @param {Binding} b
 * @param {Life} life
 * @param {string} how
 */
function end(b, life, how) {
  life.ended = how;
  for (const key of life.keys) if (b.lives.get(key) === life) b.lives.delete(key);
}

/**
 * @param {Binding} b
 * @param {number} index
 * @param {number} address
 * @param {number[]} addresses
 */
function findBases(b, index, address, addresses) {
  addresses[index] ??= address;
  for (const [base, ...path] of /** @type {Class} */ (b.classes[index]).bases) {
    findBases(b, base, path.reduce((at, step) => at + (step < 0 ? b.guest.u32(b.guest.u32(at) + step) | 0 : step), address), addresses);
  }
  return addresses;
}

/**
 * @param {Binding} b
 * @param {number} index
 * @param {number} address
 * @param {(fresh: Life, known: Life | undefined) => Life} choose
 */
function wrap(b, index, address, choose) {
  if (!address) return null;
  const addresses = findBases(b, index, address >>> 0, []), keys = [];
  let known;
  for (let i = 0; i < addresses.length; i++) {
    const key = /** @type {number} */ (addresses[i]) * b.classes.length + i;
    if (!key) continue;
    keys.push(key);
    known ??= b.lives.get(key);
  }
  const fresh = /** @type {Life} */ (/** @type {unknown} */ ({ ended: null, busy: 0, borrowed: false, keys: [], holder: undefined }));
  const life = choose((fresh.holder = fresh), known);
  for (const key of keys) {
    if (life.borrowed || (life === known && b.lives.get(key) === life)) continue;
    b.lives.set(key, life);
    life.keys.push(key);
  }
  return new /** @type {Class} */ (b.classes[index]).Handle({ b, index, addresses, life });
}

/**
 * @param {Binding} b
 * @param {Core | undefined} outer
 * @param {number} address
 */
const contains = (b, outer, address) =>
  outer && (address - /** @type {number} */ (outer.addresses[outer.index])) >>> 0 < /** @type {Class} */ (b.classes[outer.index]).size;

/**
 * Returns an object that the program gives by reference. receiver is that of the method, or true in a callback.
 * @param {Binding} b
 * @param {number} index
 * @param {number} address
 * @param {any} [receiver]
 */
export const referenced = (b, index, address, receiver) => wrap(b, index, address, (fresh, known) => {
  if (known && (!contains(b, receiver?.$, address) || known === receiver.$.life)) return known;
  fresh.borrowed = true;
  if (receiver === true) b.undo.push(() => end(b, fresh, "was only lent to a callback"));
  else if (receiver) fresh.holder = receiver.$.life.holder;
  return fresh;
});

/**
 * Returns an object that the program gives by pointer, or has made for JavaScript.
 * @param {Binding} b
 * @param {number} index
 * @param {number} address
 * @param {any} [receiver]
 */
export function pointed(b, index, address, receiver) {
  return contains(b, receiver?.$, address) ? referenced(b, index, address, receiver) : wrap(b, index, address, (fresh, known) => known ?? fresh);
}
