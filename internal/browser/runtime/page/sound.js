// The program's sound, and the button that mutes it.
/** @import { Sound } from "../api.js" */
import { Speaker } from "../shared/speaker.js";
import { byId } from "./dom.js";

/** @returns {(sound: Sound) => void} */
export function openSound() {
  const speaker = new Speaker(), button = byId("mute");
  button?.addEventListener("click", () => {
    speaker.muted = !speaker.muted;
    button.ariaPressed = String(speaker.muted);
  });
  return ({ samples, rate }) => speaker.play(samples, rate);
}
