const vscode = require("vscode");

// A manifest can name only a program inside the extension, and emterp is on PATH.
exports.activate = (context) => {
  const factory = { createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable("emterp", ["dap"]) };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("emterp", factory));
};
