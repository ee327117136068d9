// The page's script.
import { loadProgram } from "../program.js";

const output = document.getElementById("output"), print = (/** @type {string} */ text) => output?.append(text);
loadProgram({ stdout: print, stderr: print }).then((program) => program.run());
