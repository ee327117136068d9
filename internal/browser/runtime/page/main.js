// The page's script, which is also its worker's.
import { openPage } from "./page.js";
import { serve } from "./runner.js";

if (globalThis.document) openPage();
else serve(/** @type {any} */ (globalThis), {});
