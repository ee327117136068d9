import load from "./module/tetris.mjs";

const print = (text) => document.getElementById("output").append(text);
const program = await load({ canvas: document.getElementById("canvas"), args: ["1"], stdout: print, terminal: true });
print(`status ${await program.run()}`);
