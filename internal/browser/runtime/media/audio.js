// The browser's decoder of sound. Only a page's own thread has it: WebCodecs, which workers have, is not given to plain http.

/** @type {NonNullable<import("../api.js").Options["decodeAudio"]>} */
export async function decodeAudio(file, rate) {
  const sound = await new OfflineAudioContext(1, 1, rate).decodeAudioData(file);
  return Array.from({ length: sound.numberOfChannels }, (_, channel) => sound.getChannelData(channel));
}
