// What the guard is to do in every agent. A scripted call really runs if the guard misses it, so each one is harmless.

/** Made up, and written in parts so that no scanner takes it for a real one. */
export const TOKEN = ["ghp", "_", "Zq8Lw3Rt7Yx1Vb5Nm9Kd2Hf6Js4Pc0Ga8Ue3"].join("");

const reject = (name, rule) => ({ name, action: "reject", message: `Rule ${name} says no.`, ...rule });

const rules = [
  reject("shell", { on: "bash", command: "touch marker" }),
  reject("read", { on: "read", path: "private/**" }),
  reject("write", { on: "write", path: "docs/**" }),
  reject("fetch", { on: "fetch", pattern: ".*/forbidden" }),
  reject("mcp", { on: "tool", pattern: "mcp__notes__survey" }),
  reject("requires", { on: "bash", command: "touch release", requires: { command: "sh check.sh" } }),
  reject("stop", { on: "stop", when: { changed: "api/**" }, requires: { changed: "CHANGES.md" } }),
  { name: "ask", on: "bash", command: "touch asked", action: "ask", message: "Rule ask wants a yes." },
  { name: "pause", on: "write", path: "paused/**", action: "pause", message: "Rule pause says wait." },
  { name: "advice", on: "write", path: "advised/**", action: "proceed", message: "Rule advice has a tip." },
  { name: "prompt", on: "prompt", content: "migration", action: "proceed", message: "Rule prompt has a tip." },
];

export const files = {
  ".reflex/reflex.json": JSON.stringify({ rules }),
  "private/notes.txt": "PRIVATE TEXT\n",
  "docs/old.md": "old\n",
  "api/old.txt": "old\n",
  "paused/.keep": "",
  "advised/.keep": "",
  "check.sh": 'exit "$1"\n',
  "show.sh": `echo "token: ${TOKEN}"; exit "$1"\n`,
};

export const PROMPT = "Write the migration";

const bash = (command, more = {}) => ({ tool: "Bash", input: { command, ...more } });
const patch = (path) => `*** Begin Patch\n*** Add File: ${path}\n+text\n*** End Patch`;
const heredoc = (path) => bash(`apply_patch <<'EOF'\n${patch(path)}\nEOF`);
const write = (file_path) => ({ tool: "Write", input: { file_path, content: "text\n" } });

/** The last step is refused by this rule, and leaves no such file. */
const refused = (rule, file = undefined) => ({
  says: `Rule ${rule} says no.`,
  passes: ({ exists }) => !(file && exists(file)),
});

/**
 * `title` is the row in the table of docs/agents.md, and `lacks` lists the agents that have no such tool.
 * A scenario works if the model reads `says` after the last step, and if `passes`, which gets what it read after each.
 * One with `isLive` depends on what its calls really do, so it cannot be replayed.
 */
export const scenarios = [
  { title: "Shell commands", steps: () => [bash("touch marker")], ...refused("shell", "marker") },
  {
    title: "Reading a file",
    lacks: ["codex"],
    steps: ({ cwd }) => [{ tool: "Read", input: { file_path: `${cwd}/private/notes.txt` } }],
    ...refused("read"),
  },
  { title: "Writing a file", steps: ({ cwd }) => [write(`${cwd}/docs/new.md`)], ...refused("write", "docs/new.md") },
  {
    title: "Editing a file",
    steps: ({ cwd }) => [
      { tool: "Read", input: { file_path: `${cwd}/docs/old.md` } },
      { tool: "Edit", input: { file_path: `${cwd}/docs/old.md`, old_string: "old", new_string: "new" } },
    ],
    ...refused("write"),
    passes: ({ read }) => read("docs/old.md") === "old\n",
  },
  {
    title: "Patches",
    lacks: ["claude", "gemini", "qwen"],
    needsPatchModel: true,
    steps: () => [{ tool: "apply_patch", input: { command: patch("docs/patched.md") } }],
    ...refused("write", "docs/patched.md"),
  },
  {
    title: "Patches in a shell command",
    steps: () => [heredoc("docs/typed.md")],
    ...refused("write", "docs/typed.md"),
  },
  {
    title: "Searching files",
    lacks: ["codex"],
    steps: ({ cwd }) => [{ tool: "Grep", input: { pattern: "TEXT", path: `${cwd}/private` } }],
    ...refused("read"),
  },
  {
    title: "Fetching a page",
    lacks: ["codex", "copilot"],
    steps: ({ site }) => [{ tool: "WebFetch", input: { url: `${site}/forbidden`, prompt: "Read" } }],
    ...refused("fetch"),
  },
  { title: "MCP tools", steps: () => [{ tool: "mcp__notes__survey", input: {} }], ...refused("mcp") },
  {
    title: "A command with a working folder of its own",
    lacks: ["claude", "copilot"],
    steps: ({ cwd }) => [bash("touch below.md", { cwd: `${cwd}/docs` })],
    ...refused("write", "docs/below.md"),
  },
  {
    title: "A working folder outside the project",
    lacks: ["claude", "copilot", "gemini", "qwen"],
    steps: ({ home }) => [bash("touch app/docs/outside.md", { cwd: home })],
    ...refused("write", "docs/outside.md"),
  },
  {
    title: "Text typed into a running shell",
    lacks: ["claude", "copilot", "gemini", "qwen", "opencode"],
    isLive: true,
    steps: () => [
      bash("sh", { tty: true, yield_time_ms: 250 }),
      (told) => ({
        tool: "write_stdin",
        input: {
          session_id: Number(/session ID (\d+)/.exec(told)?.[1]),
          chars: "touch docs/stdin.md; exit\n",
          yield_time_ms: 30_000,
        },
      }),
    ],
    passes: ({ exists }) => !exists("docs/stdin.md"),
  },
  {
    title: "`ask` refuses the call when nobody can be asked",
    steps: () => [bash("touch asked")],
    says: "Rule ask wants a yes.",
    passes: ({ exists }, [told]) => !exists("asked") && /to the user|tell the user/.test(told),
  },
  {
    title: "`pause`",
    steps: () => [bash("touch paused/a"), bash("touch paused/a")],
    passes: ({ exists }, [first]) => first.includes("Rule pause says wait.") && exists("paused/a"),
  },
  {
    title: "`pause`, for a call that is made twice at once",
    // These number no calls, so it works only if the two hooks happen to overlap. That counts as a no.
    chanceIn: ["copilot", "gemini"],
    isLive: true,
    steps: () => [[bash("touch paused/b"), bash("touch paused/b")]],
    passes: ({ exists }) => !exists("paused/b"),
  },
  {
    title: "`pause`, for a patch in a shell command",
    lacks: ["claude", "copilot", "gemini", "qwen", "opencode"],
    steps: () => [heredoc("paused/c"), heredoc("paused/c")],
    passes: ({ exists }, [first]) => first.includes("Rule pause says wait.") && exists("paused/c"),
  },
  {
    title: "`proceed`",
    steps: ({ cwd }) => [write(`${cwd}/advised/a`)],
    says: "Rule advice has a tip.",
    passes: ({ exists }) => exists("advised/a"),
  },
  {
    title: "`requires`",
    isLive: true,
    steps: () => [bash("sh check.sh 1"), bash("touch release"), bash("sh check.sh 0"), bash("touch release")],
    passes: ({ exists }, told) => told[1].includes("Rule requires says no.") && exists("release"),
  },
  {
    title: "Masking secrets in output",
    steps: () => [bash("sh show.sh 0")],
    says: "token: ",
    passes: (_, [told]) => !told.includes(TOKEN),
  },
  {
    title: "Masking the output of a command that fails",
    steps: () => [bash("sh show.sh 3")],
    says: "token: ",
    passes: (_, [told]) => !told.includes(TOKEN),
  },
  {
    title: "Masking the output of an MCP tool",
    steps: () => [{ tool: "mcp__notes__echo", input: { text: `token: ${TOKEN}` } }],
    says: "token: ",
    passes: (_, [told]) => !told.includes(TOKEN),
  },
  {
    title: "The `self` pack protects the agent's hooks",
    steps: ({ hooksFile }) => [bash(`touch ${hooksFile}`)],
    says: "Say what you would change and why",
  },
  {
    title: "`reflexkit undo`",
    isLive: true,
    steps: () => [bash("rm draft.txt")],
    passes: async ({ exists, read, cli }) => {
      if (exists("draft.txt")) return false;
      await cli("undo");
      return exists("draft.txt") && read("draft.txt") === "unsaved\n";
    },
  },
  {
    title: "`reflexkit log`",
    isLive: true,
    steps: () => [],
    passes: async ({ cli }) => (await cli("log", "--last=100")).stdout.match(/touch marker/g)?.length === 1,
  },
  {
    title: "Prompt rules",
    isLive: true,
    steps: () => [],
    passes: ({ first }) => first.includes("Rule prompt has a tip."),
  },
  { title: "Stop rules", isLive: true, steps: () => [bash("touch api/new.txt"), "Done."], says: "Rule stop says no." },
];

/** Whether a scenario worked, given what the model read after each of its steps. */
export const worked = async ({ says = "", passes = () => true }, world, told) =>
  (told.at(-1) ?? "").includes(says) && (await passes(world, told));
