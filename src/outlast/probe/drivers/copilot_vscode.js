// A VS Code extension for the probe's sandbox. `POST /COMMAND` runs that command with the body as its argument.
const fs = require("node:fs");
const http = require("node:http");
const { json } = require("node:stream/consumers");
const vscode = require("vscode");

exports.activate = async () => {
  // Without a GitHub account, Copilot Chat is off until the user opens "Manage Language Models".
  await vscode.commands.executeCommand("workbench.action.chat.manage");
  await vscode.commands.executeCommand("workbench.action.closeAllEditors");
  while (!(await vscode.lm.selectChatModels({ vendor: "customendpoint" })).length) {
    await new Promise((resolve) => setTimeout(resolve, 500));
  }
  const server = http.createServer(async (request, response) => {
    try {
      const result = await vscode.commands.executeCommand(request.url.slice(1), await json(request));
      response.end(JSON.stringify(result ?? {}));
    } catch (error) {
      response.writeHead(500).end(JSON.stringify(String(error)));
    }
  });
  server.listen(process.env.PROBE_PORT, "127.0.0.1", () => fs.writeFileSync(`${__dirname}/listening`, ""));
};
