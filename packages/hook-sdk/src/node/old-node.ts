/**
 * Ends a hook that runs under too old a Node, which would otherwise fail later with a misleading error.
 * Bundles get a copy of its text, to run before any of their code. So it can use nothing around it, and no new syntax.
 */
export function refuseOldNode(fs: typeof import("node:fs"), name: string): void {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 20 || (major === 20 && minor >= 12)) return;
  const problem = `${name} needs Node 20.12 or later, but found Node ${process.versions.node} at ${process.execPath}.`;
  fs.writeSync(2, `${problem}\n`);
  const isHeard = process.argv.includes("--lane=wait") && !process.argv.includes("--fail-closed");
  if (!isHeard) process.exit(process.argv.some((word) => /^--lane=(background|wake)/.test(word)) ? 0 : 1);

  const input = fs.readFileSync(0, "utf8");
  const isCall = /"hook_event_name": ?"PreToolUse"/.test(input);
  // The host shows a message from these events in every mode.
  if (isCall || /"hook_event_name": ?"(UserPromptSubmit|PostToolUse|Stop)"/.test(input)) {
    const id = `${name} ${isCall} ${/"session_id": ?"([^"]*)"/.exec(input)}`.replace(/\W+/g, "-").slice(0, 200);
    const mark = `${process.env.TMPDIR || process.env.TEMP || "/tmp"}/old-node-${id}`;
    const effect = isCall ? "Tool calls are NOT checked" : "Its hooks that run under Node are off";
    const systemMessage = `${problem} ${effect} until you start the agent with a newer Node first on the PATH.`;
    if (!fs.existsSync(mark)) fs.writeSync(1, JSON.stringify({ systemMessage }));
    try {
      fs.writeFileSync(mark, "", { flag: "wx" });
    } catch (_) {
      // With nowhere to remember it, the user is told again.
    }
  }
  process.exit(0);
}
