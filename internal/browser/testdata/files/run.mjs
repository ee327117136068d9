// node run.mjs MODULE OPTIONS [RESTORES] runs a module under virtual time. It prints its output, and how it went, as JSON.
// Before that it moves the program up to RESTORES times into a fresh instance, each time after a few more steps.
import { setImmediate as nextTurn } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const [path, options, mostRestores = 0] = process.argv.slice(2);
const { default: load } = await import(pathToFileURL(path));

// A clock that races makes the scheduler give way after every step.
const realNow = performance.now.bind(performance);
let racing = 0;

let output = "", snapshot;
for (let restores = 0; ; restores++) {
  const isLast = restores >= mostRestores;
  performance.now = isLast ? realNow : () => (racing += 1000);
  let isCurrent = true;
  const print = (text) => (output += isCurrent ? text : "");
  const program = await load({ ...JSON.parse(options), stdout: print, stderr: print, onWarning() {}, virtualTime: true, snapshot });
  const ended = program.run();
  ended.catch(() => {}); // it is awaited below, unless the program is moved
  for (let turn = 0; turn < 2 * restores && !isLast; turn++) await nextTurn();
  isCurrent = isLast;
  const saving = isLast ? undefined : program.save();
  if (saving) program.stop();
  snapshot = await saving?.catch(() => undefined); // it has ended first
  if (!snapshot) {
    const status = await ended.catch((error) => Promise.reject(new Error(output, { cause: error })));
    console.log(JSON.stringify({ output, status, restores }));
    break;
  }
}
