import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const { id, launcherFolder, opening, events } = SETTINGS;

// Resolves to the hook's answer and its line for the user, or to nothing on any failure: a session never waits on a broken hook.
const run = ([program, ...args], event) =>
  new Promise((resolve) => {
    const PATH = join(homedir(), launcherFolder) + delimiter + process.env.PATH;
    const options = { env: { ...process.env, PATH }, timeout: 60000, windowsHide: true };
    const child = execFile(program, args, options, (error, answer, notice) => resolve(error ? {} : { answer, notice }));
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify(event));
  }).catch(() => ({}));
