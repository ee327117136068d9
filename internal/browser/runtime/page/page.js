// Joins the page's parts to a run of the program.
/** @import { Connection } from "./connection.js" */
/** @import { Report, Request } from "./protocol.js" */
import { connectInPage, connectToWorker } from "./connection.js";
import { byId, update } from "./dom.js";
import { offerInput } from "./input.js";
import { offerSaves } from "./saves.js";
import { shellModule, shellView } from "./shell.js";
import { openSound } from "./sound.js";
import { openStage } from "./stage.js";
import { standardView } from "./view.js";

export function openPage() {
  /** @type {Connection | undefined} */
  let current;
  /** @type {Connection | undefined} takes the other's place once it has loaded, so that a bad snapshot loses nothing */
  let loading;
  const send = (/** @type {Request} */ request) => current?.send(request);
  const Module = HAS_SHELL || NEEDS_PAGE ? shellModule() : undefined;
  const view = HAS_SHELL ? shellView() : standardView();
  const stage = HAS_SCREEN ? openStage(send) : undefined;
  const play = IMPORTS.sdl_play ? openSound() : undefined;
  const input = READS_INPUT ? offerInput(send, view) : undefined;
  const saves = USES_GL ? undefined : offerSaves(send, launch, view);
  if (USES_GL) update("save", { onclick: () => view.status("A program that uses OpenGL cannot be saved") });

  /** @param {boolean} running */
  function setRunning(running) {
    for (const id of ["save", "download"]) update(id, { disabled: !running });
    if (READS_INPUT) input?.show(false);
    if (HAS_SCREEN) stage?.setRunning(running);
  }

  /**
   * @param {Connection} from
   * @param {Report} report
   */
  function receiveWhileLoading(from, report) {
    if (report.type === "progress") {
      const { loaded, total } = report;
      update("progress", { max: total, value: loaded, hidden: false });
      view.status(HAS_SHELL ? `Downloading... (${loaded}/${total})` : "Loading…");
    } else if (report.type === "started" || report.type === "failed") {
      update("progress", { hidden: true });
      loading = undefined;
      if (report.type === "failed" && current) {
        from.close();
        return view.status(report.text, true);
      }
      current?.close();
      current = from;
      setRunning(true);
      view.status(report.type === "started" && report.restored ? "Restored" : "");
    }
    receive(report);
  }

  /** @param {Report} report */
  function receive(report) {
    if (report.type === "stdout" || report.type === "stderr") view.write(report.type, report.text);
    if (READS_INPUT && report.type === "reading") input?.show(true);
    if (IMPORTS.tty_set && report.type === "mode") input?.setMode(report);
    if (report.type === "saved") saves?.keep(report.snapshot);
    if (report.type === "refused") view.status(report.text, true);
    if (HAS_SCREEN && report.type === "frame") stage?.show(report.frame);
    if (IMPORTS.sdl_play && report.type === "sound") play?.(report.sound);
    if (report.type === "exited") {
      setRunning(false);
      view.status(`Exited with status ${report.status}`, report.status > 0);
    }
    if (report.type === "failed") {
      setRunning(false);
      view.write("stderr", `\nError: ${report.text}\n`);
      view.status(`Error: ${report.text.split("\n")[0]}`, true);
    }
  }

  /** @param {Uint8Array} [snapshot] */
  function launch(snapshot) {
    const listener = (/** @type {Report} */ report) => (next === loading ? receiveWhileLoading(next, report) : receive(report));
    const next = NEEDS_PAGE ? connectInPage(listener, { Module, canvas: Module?.canvas }) : connectToWorker(listener);
    loading?.close();
    loading = next;
    next.send({ type: "start", args: Module?.arguments, stdin: HAS_SHELL && !byId("input") ? "" : undefined, snapshot });
  }

  update("restart", { disabled: false, onclick: () => launch() });
  if (location.protocol === "file:") {
    if (HAS_SHELL) view.status("This page needs a web server: run emterp serve on its folder", true);
    return;
  }
  update("help", { hidden: true });
  launch();
}
