import load, { type Options } from "./library.mjs";

const options: Options = { imports: { report: (n: number) => console.log(n) }, stdout: (text) => text.length };
const program = await load(options);
const loud: string = program.text(await program.exports.shout("word"));
const square: bigint = await program.exports.square(3n);
await program.exports.scale(new Float32Array(2), 2, 1.5);
// @ts-expect-error 64 bits take a bigint
await program.exports.square(3);
// @ts-expect-error there is no such export
await program.exports.cube(3);
console.log(loud, square);
