// The shell's global Module. With ?plain in the address it leaves the page's elements to emterp.
const log = (kind) => (text) => document.getElementById("log").append(`[${kind} ${text}]`);
globalThis.Module = { arguments: ["1", "two"] };
if (location.search !== "?plain") Object.assign(Module, { print: log("print"), printErr: log("printErr"), setStatus: log("status") });
