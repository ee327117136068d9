// Runs the program for a page, at the far end of a port.
/** @import { Options, Program } from "../api.js" */
/** @import { Post, Request } from "./protocol.js" */
import { loadProgram } from "../program.js";
import { askPageToDecode } from "./decoding.js";
import { paceFrames, paceText } from "./pacing.js";

/** @param {unknown} error */
const describe = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {MessagePort} port
 * @param {Options} options are those that cannot be sent in a message
 */
export function serve(port, options) {
  const text = paceText((report) => port.postMessage(report));
  /** @type {Post} */
  const post = (report, transfer = []) => {
    text.flush();
    port.postMessage(report, transfer);
  };
  const frames = HAS_SCREEN ? paceFrames(post) : undefined;
  /** @type {Program | undefined} */
  let program;
  let hasAsked = false;

  function askForInput() {
    if (!hasAsked) post({ type: "reading" });
    hasAsked = true;
  }

  /** @param {Options} requested */
  async function run({ args, stdin, snapshot }) {
    program = await loadProgram({
      ...options, args, stdin, snapshot, terminal: true,
      stdout: (piece) => text.add("stdout", piece),
      stderr: (piece) => text.add("stderr", piece),
      onWarning: (message) => text.add("stderr", `Warning: ${message}\n`),
      onProgress: (loaded, total) => post({ type: "progress", loaded, total }),
      ...(READS_INPUT && { onInputWait: askForInput }),
      ...(IMPORTS.tty_set && { onTerminalMode: (mode) => post({ type: "mode", ...mode }) }),
      ...(HAS_SCREEN && { onFrame: frames?.add }),
      ...(IMPORTS.mp3_open && !NEEDS_PAGE && { decodeAudio: askPageToDecode(post) }),
      ...(IMPORTS.sdl_play && { onSound: (sound) => post({ type: "sound", sound }, [sound.samples.buffer]) }),
    });
    post({ type: "started", restored: Boolean(snapshot) });
    if (HAS_SCREEN) frames?.add(program.screen());
    return program.run();
  }

  port.onmessage = (/** @type {MessageEvent<Request>} */ { data }) => {
    if (data.type === "start") run(data).then((status) => post({ type: "exited", status }), (error) => post({ type: "failed", text: describe(error) }));
    if (data.type === "save") program?.save().then((snapshot) => post({ type: "saved", snapshot }), (error) => post({ type: "refused", text: describe(error) }));
    if (READS_INPUT && data.type === "input") program?.write(data.text);
    if (HAS_SCREEN && data.type === "event") program?.send(data.event);
    if (HAS_SCREEN && data.type === "shown") frames?.shown();
    if (NEEDS_PAGE && data.type === "stop") program?.stop();
  };
}
