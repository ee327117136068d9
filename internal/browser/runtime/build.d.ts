// script.go writes this module for each program.
import type { Guest } from "./guest.js";
import type { Build, Provider } from "./types.js";

export const build: Build;
export function moduleAddress(): URL;
export function namesAddress(): URL;
export const exportNames: string[];
/** Each import's provider, and whether the module can unwind there. */
export function imports(): [Provider, boolean][];
/** The functions of these names in the providers' files. A start also runs after a restore. */
export function starts(): ((guest: Guest) => unknown)[];
/** These run only after a restore, once the memory is back. */
export function resumes(): ((guest: Guest) => unknown)[];
export function finishes(): ((guest: Guest) => unknown)[];
/** The output's name without its extension, as a part of a URL. */
export const outputName: string;
export function preloadedAddress(): URL;
export const preloadedSize: number;
/** The size of a file that is not part of the build is unknown. */
export function lazyFiles(): [path: string, address: URL, size?: number][];
