import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const { launcherFolder, opening, events } = SETTINGS;
const COMPACTING = "experimental.session.compacting";
const REQUEST = "experimental.chat.system.transform";

// Resolves to the hook's answer and its line for the user, or to nothing on any failure: a session never waits on a broken hook.
const run = ([program, ...args], event) =>
  new Promise((resolve) => {
    const PATH = join(homedir(), launcherFolder) + delimiter + process.env.PATH;
    const options = { env: { ...process.env, PATH }, timeout: 60000, windowsHide: true };
    const child = execFile(program, args, options, (error, answer, notice) => resolve(error ? {} : { answer, notice }));
    child.stdin?.on("error", () => {});
    child.stdin?.end(JSON.stringify(event));
  }).catch(() => ({}));

export const Outlast = async ({ client, directory }) => {
  // An answer holds until the next compaction, so most requests start no process.
  const answers = new Map();
  const compacting = new Set();
  const ask = async (name, session) => {
    const texts = [];
    for (const command of events[name] ?? []) {
      const { answer = "", notice } = await run(command, { session_id: session, cwd: directory });
      if (notice && name === REQUEST) client.tui.showToast({ body: { message: notice.trim(), variant: "info" } }).catch(() => {});
      texts.push(answer);
    }
    return texts.join("");
  };
  return {
    [COMPACTING]: async ({ sessionID }, output) => {
      compacting.add(sessionID);
      const text = await ask(COMPACTING, sessionID);
      if (text) output.context.push(text);
    },
    event: async ({ event }) => {
      if (event.type !== "session.compacted" && event.type !== "session.idle") return;
      if (compacting.delete(event.properties.sessionID)) answers.delete(event.properties.sessionID);
    },
    [REQUEST]: async ({ sessionID }, output) => {
      if (!sessionID || output.system.some((part) => part.startsWith(opening))) return;
      if (compacting.has(sessionID) || !answers.has(sessionID)) answers.set(sessionID, ask(REQUEST, sessionID));
      const text = await answers.get(sessionID);
      if (text) output.system.push(text);
    },
  };
};
