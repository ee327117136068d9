// All that generated code may use. What it does not is left out of the bundle.
export { suppliedFunction } from "../supplied.js";
export * from "./binding.js";
export * from "./callbacks.js";
export * from "./libcxx.js";
export * from "./memory.js";
export * from "./objects.js";
export * from "./text.js";
