// The console and the status line of the standard page.
/** @import { View } from "./protocol.js" */
import { byId, update } from "./dom.js";
import { openTerminal } from "./terminal.js";

/** @type {View["status"]} */
export const showStatus = (text, isError) => update("status", { textContent: text, title: text, className: isError ? "failed" : "" });

/** @returns {View} */
export const standardView = () => ({ write: openTerminal(/** @type {HTMLElement} */ (byId("output"))), status: showStatus });
