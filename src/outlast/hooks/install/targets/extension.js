const REQUEST = "context";

export default (pi) => {
  const ask = async (name, { cwd, sessionManager, ui }) => {
    const event = { session_id: sessionManager.getSessionId(), transcript_path: sessionManager.getSessionFile(), cwd };
    const { answer = "", notice } = await run(events[name][0], { ...event, source: "compact" });
    if (notice && name === REQUEST) ui.notify(notice.trim(), "info");
    return answer;
  };
  for (const name of Object.keys(events)) {
    if (name !== REQUEST) pi.on(name, async (_, context) => void (await ask(name, context)));
  }
  if (!events[REQUEST]) return;

  // An answer holds until the next compaction, so most requests start no process.
  const answers = new Map();
  pi.on(REQUEST, async ({ messages }, context) => {
    const compaction = context.sessionManager.getBranch().findLast((entry) => entry.type === "compaction");
    if (!compaction || messages.some(({ content }) => typeof content === "string" && content.startsWith(opening))) return;
    if (!answers.has(compaction.id)) answers.set(compaction.id, ask(REQUEST, context));
    const content = await answers.get(compaction.id);
    if (!content) return;
    const after = messages.findIndex(({ role }) => role === "compactionSummary") + 1;
    return { messages: messages.toSpliced(after, 0, { role: "user", content, timestamp: 0 }) };
  });
};
