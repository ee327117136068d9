// The program's sound, and the button that mutes it.
import { byId } from "./dom.js";
import { Speaker } from "./shared/speaker.js";

const button = byId("mute", HTMLButtonElement);
const speaker = new Speaker();

/** @param {boolean} muted */
function mute(muted) {
  speaker.muted = muted;
  button.ariaPressed = String(muted);
  button.querySelector("use")?.setAttribute("href", muted ? "#i-muted" : "#i-sound");
  localStorage.setItem("muted", String(muted));
}

mute(localStorage.getItem("muted") === "true");
button.onclick = () => mute(!speaker.muted);

export function listen() {
  const socket = new WebSocket(new URL("sound", location.href.replace(/^http/, "ws")));
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    button.hidden = false;
    speaker.play(new Int16Array(data, 4), new DataView(data).getUint32(0, true));
  };
}
