const COMPACTING = "experimental.session.compacting";
const REQUEST = "experimental.chat.system.transform";

// An answer holds until the next compaction, so most requests start no process.
const restorer = (cwd, tell) => {
  const answers = new Map();
  const compacting = new Set();
  const ask = async (name, session_id) => {
    const texts = [];
    for (const command of events[name] ?? []) {
      const { answer = "", notice } = await run(command, { session_id, cwd });
      if (notice && name === REQUEST) tell(notice.trim());
      texts.push(answer);
    }
    return texts.join("");
  };
  return {
    begin(session) {
      compacting.add(session);
      return ask(COMPACTING, session);
    },
    end(session) {
      if (compacting.delete(session)) answers.delete(session);
    },
    restored(session, system) {
      if (!session || system.some((part) => part?.startsWith(opening))) return "";
      if (compacting.has(session) || !answers.has(session)) answers.set(session, ask(REQUEST, session));
      return answers.get(session);
    },
  };
};

export default {
  id,

  // OpenCode 1 and Kilo
  async server({ client, directory }) {
    const hook = restorer(directory, (message) => client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {}));
    return {
      [COMPACTING]: async ({ sessionID }, output) => {
        const text = await hook.begin(sessionID);
        if (text) output.context.push(text);
      },
      event: async ({ event }) => {
        if (event.type === "session.compacted" || event.type === "session.idle") hook.end(event.properties.sessionID);
      },
      [REQUEST]: async ({ sessionID }, output) => {
        const text = await hook.restored(sessionID, output.system);
        if (text) output.system.push(text);
      },
    };
  },

  // OpenCode 2, which gives a plugin no way to show a message.
  async setup({ location, session }) {
    const hook = restorer(location.directory, () => {});
    await session.hook("compaction", async ({ sessionID, system }) => {
      const text = await hook.begin(sessionID);
      if (text) system.push({ type: "text", text });
    });
    await session.hook("context", async ({ sessionID, system }) => {
      hook.end(sessionID);
      const text = await hook.restored(sessionID, system.map((part) => part.text));
      if (text) system.push({ type: "text", text });
    });
  },
};
