// A VS Code extension for the probe's sandbox. `POST /COMMAND` runs that command with the body as its argument.
const fs = require("node:fs");
const http = require("node:http");
const { json } = require("node:stream/consumers");
const vscode = require("vscode");

exports.activate = () => {
  const server = http.createServer(async (request, response) => {
    try {
      const result = await vscode.commands.executeCommand(request.url.slice(1), await json(request));
      response.end(JSON.stringify({ type: result?.type }));
    } catch (error) {
      response.end(JSON.stringify({ error: String(error) }));
    }
  });
  server.listen(process.env.PROBE_PORT, "127.0.0.1", () => fs.writeFileSync(`${__dirname}/listening`, ""));
};
