const fs = require("fs");
const path = require("path");
const vscode = require("vscode");

// VS Code ends the session without a word if it cannot start the adapter, so look for it first.
function findEmterp() {
  const name = process.platform === "win32" ? "emterp.exe" : "emterp";
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute);
  const found = folders.map((folder) => path.join(folder, name)).find(fs.existsSync);
  if (!found) {
    throw new Error("emterp is not on VS Code's PATH. Add its folder to PATH in your login profile, and restart VS Code.");
  }
  return found;
}

// A manifest can name only a program inside the extension, and emterp is on PATH.
exports.activate = (context) => {
  const factory = { createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(findEmterp(), ["dap"]) };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("emterp", factory));
};
