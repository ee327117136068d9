// The option canvas: a program's screen, input and sound in a page of the user's own.
/** @import { Options, Program } from "../api.js" */
import { loadProgram } from "../program.js";
import { Speaker } from "../shared/speaker.js";
import { Screen } from "./screen.js";

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Options} options
 * @returns {Promise<Program>}
 */
export async function loadOnCanvas(canvas, options) {
  /** @type {Program | undefined} */
  let program;
  const screen = new Screen(canvas, (event) => program?.send(event)), speaker = IMPORTS.sdl_play ? new Speaker() : undefined;
  function detach() {
    screen.close();
    speaker?.close();
  }

  try {
    program = await loadProgram({
      ...options,
      onFrame(frame) {
        screen.show(options.onFrame ? structuredClone(frame) : frame);
        options.onFrame?.(frame);
      },
      onSound(sound) {
        speaker?.play(sound.samples, sound.rate);
        options.onSound?.(sound);
      },
    });
  } catch (error) {
    detach();
    throw error;
  }
  const { run, stop } = program, restored = program.screen();
  screen.setRunning(true);
  if (restored) {
    screen.show(restored);
    screen.releaseKeys();
  }
  return {
    ...program,
    run: () => run().finally(detach),
    stop() {
      detach();
      stop();
    },
  };
}
