// A page of the user's own, which may be written for Emscripten.
/** @import { View } from "./protocol.js" */
import { byId } from "./dom.js";
import { openTerminal } from "./terminal.js";
import { showStatus } from "./view.js";

const mostText = 100_000;

/** @returns {Record<string, any>} the global Module, which is made if the page has none */
export function shellModule() {
  const Module = (/** @type {any} */ (globalThis).Module ??= {});
  Module.canvas ??= byId("canvas") ?? undefined;
  return Module;
}

/**
 * Gives a function whole lines, without their ends.
 * @param {(line: string) => void} print
 */
function byLines(print) {
  let begun = "";
  return {
    write(/** @type {string} */ text) {
      const lines = (begun + text).split("\n");
      begun = lines.pop()?.slice(-mostText) ?? "";
      for (const line of lines) print(line);
    },
    finish() {
      if (begun) this.write("\n");
    },
  };
}

/**
 * @param {HTMLElement | null} output
 * @returns {View["write"] | undefined}
 */
function writerTo(output) {
  if (!(output instanceof HTMLTextAreaElement)) return output ? openTerminal(output) : undefined;
  return (_stream, text) => {
    output.value = (output.value + text).slice(-mostText);
    output.scrollTop = output.scrollHeight;
  };
}

/** @returns {View} */
export function shellView() {
  const Module = shellModule(), toOutput = Module.print ? undefined : writerTo(byId("output"));
  const stdout = byLines((line) => (Module.print ? Module.print(line) : console.log(line)));
  const stderr = byLines((line) => (Module.printErr ? Module.printErr(line) : console.error(line)));
  return {
    write(stream, text) {
      if (toOutput && !(stream === "stderr" && Module.printErr)) toOutput(stream, text);
      else (stream === "stderr" ? stderr : stdout).write(text);
    },
    status(text, isError) {
      stdout.finish();
      stderr.finish();
      if (Module.setStatus) Module.setStatus(text);
      else showStatus(text, isError);
    },
  };
}
