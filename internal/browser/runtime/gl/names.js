// OpenGL knows an object by a number, its name, where WebGL has the object itself.
/** @import { Memory } from "./memory.js" */
import { invalidOperation, Refusal } from "./refusal.js";

/** @type {WeakMap<object, number>} */
const namesOfObjects = new WeakMap();

/** Gives zero for the objects that the program has not made. */
export const nameOf = (/** @type {object} */ object) => namesOfObjects.get(object) ?? 0;

/**
 * The names of one kind of object.
 * @template {object} T
 */
export class Names {
  /** @type {Map<number, T>} */
  #objects = new Map();
  #last = 0;

  /**
   * @param {T} object
   * @param {number} [name]
   */
  add(object, name = this.#unused()) {
    this.#objects.set(name, object);
    namesOfObjects.set(object, name);
    return name;
  }

  #unused() {
    do this.#last++;
    while (this.#objects.has(this.#last));
    return this.#last;
  }

  /** @param {number} name */
  find(name) {
    return this.#objects.get(name) ?? null;
  }

  /** @param {number} name */
  remove(name) {
    this.#objects.delete(name);
  }
}

/**
 * The names of a kind that has functions such as glGenTextures, glBindTexture and glDeleteTextures.
 * @template {object} T
 * @extends {Names<T>}
 */
export class BindableNames extends Names {
  #memory;
  #create;
  #destroy;

  /**
   * @param {Memory} memory
   * @param {() => T} create
   * @param {(object: T | null) => void} destroy
   */
  constructor(memory, create, destroy) {
    super();
    this.#memory = memory;
    this.#create = create;
    this.#destroy = destroy;
  }

  /**
   * @param {number} count
   * @param {number} pointer
   */
  generate(count, pointer) {
    const names = Array.from(this.#memory.read(Int32Array, pointer, count), () => this.add(this.#create()));
    this.#memory.write(Int32Array, pointer, names);
  }

  /**
   * @param {number} count
   * @param {number} pointer
   */
  delete(count, pointer) {
    for (const name of this.#memory.read(Int32Array, pointer, count)) {
      this.#destroy(this.find(name));
      this.remove(name);
    }
  }

  /**
   * Binding a name that is not in use makes its object.
   * @param {number} name
   */
  toBind(name) {
    if (name && !this.find(name)) this.add(this.#create(), name);
    return this.find(name);
  }

  /** @param {number} name */
  existing(name) {
    if (name && !this.find(name)) throw new Refusal(invalidOperation);
    return this.find(name);
  }
}
