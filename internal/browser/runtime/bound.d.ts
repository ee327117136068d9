// internal/bind/script writes this module for a program that has bindings.
import type { Guest } from "./guest.js";
import type { Driver } from "./types.js";

/** Returns the members that the bindings give to a Program. */
export function bind(guest: Guest, driver: Driver): object;
