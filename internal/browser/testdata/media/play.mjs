// Plays one case under virtual time, in a browser or in Node, and returns what it printed, showed and played.

function fingerprint(pixels) {
  let hash = 0x811c9dc5;
  for (const word of new Uint32Array(pixels.buffer)) hash = Math.imul(hash ^ word, 0x01000193);
  return hash >>> 0;
}

/** With hopAt, the program moves to a new instance after so many frames, sounds and pieces of text. */
export async function play({ module, args, events, hopAt }) {
  const { default: load } = await import(module), record = { output: "", frames: [], sound: [], hops: 0 };
  let saved, signs = 0;
  function notice() {
    if (++signs !== hopAt) return;
    saved = program.save();
    program.stop();
  }
  const print = (text) => notice((record.output += text));
  const options = {
    args, events, virtualTime: true, stdout: print, stderr: print,
    onFrame: ({ number, title, width, height, pixels }) => notice(record.frames.push(`${number} ${title} ${width} ${height} ${fingerprint(pixels)}`)),
    onSound: ({ gap, samples }) => notice(record.sound.push(...new Int16Array(2 * gap), ...samples)),
  };
  const program = await load(options);
  await program.run().catch(async (error) => {
    if (error.message !== "the program was stopped") throw error;
    record.hops++;
    await (await load({ ...options, snapshot: await saved })).run();
  });
  return record;
}
