// Lends the page's decoder of sound to a worker.
/** @import { Options } from "../api.js" */
/** @import { Post, Report } from "./protocol.js" */
import { decodeAudio } from "../media/audio.js";

/** @type {(post: Post) => Options["decodeAudio"]} */
export const askPageToDecode = (post) => (file, rate) => new Promise((resolve) => {
  const { port1, port2: reply } = new MessageChannel();
  port1.onmessage = ({ data }) => {
    port1.close();
    resolve(data);
  };
  post({ type: "decode", file, rate, reply }, [file, reply]);
});

/** @param {Report & { type: "decode" }} request */
export async function decodeForWorker({ file, rate, reply }) {
  reply.postMessage(await decodeAudio(file, rate).catch(() => []));
}
