import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { inspectCodex } from "@reflexkit/codex-client";
import { masksOutput, oneLine, readRunMode, shortPath } from "@reflexkit/guard";
import { count, lastSession, type Project } from "@reflexkit/project";
import { askReviewer, openGate } from "@reflexkit/project/review";
import { findReviewer, usesClaude } from "@reflexkit/project/reviewer";
import { checkPolicy } from "@reflexkit/rule-engine/authoring";
import { maskSecrets } from "@reflexkit/secrets";
import { stateFolder } from "@reflexkit/session-store";
import { rulesInForce, time } from "./format.ts";

export interface Check {
  status: "ok" | "warn" | "fail";
  detail: string;
  remedy?: string;
}

const TESTED_CLAUDE = "2.1.358";
const LIVE_CALL_MS = 90_000;

const ok = (detail: string): Check => ({ status: "ok", detail });
const warn = (detail: string, remedy: string): Check => ({ status: "warn", detail, remedy });
const fail = (detail: string, remedy: string): Check => ({ status: "fail", detail, remedy });

export const checks: Record<string, (project: Project, options: { live: boolean }) => Promise<Check>> = {
  // On a Node that is too old, the command says so before it gets here.
  Node: async () => ok(process.versions.node),

  async "Claude Code"() {
    const version = await versionOf("claude");
    if (!version) return warn("`claude` is not on the PATH", "That is fine if you start it another way.");
    const detail = `${version} is older than ${TESTED_CLAUDE}, which the plugin is tested on`;
    return isOlder(version, TESTED_CLAUDE) ? warn(detail, "Run `claude update`.") : ok(version);
  },

  async Git() {
    const version = await versionOf("git");
    return version
      ? ok(version)
      : warn(
          "`git` is not on the PATH",
          "Install it. Without it, the guard asks more often and changes made through Bash go unreviewed.",
        );
  },

  async Guard(project) {
    const listed = await outputOf("claude", ["plugin", "list", "--json"]);
    const plugins: { id: string; enabled: boolean }[] = listed.startsWith("[") ? JSON.parse(listed) : [];
    const ours = plugins.filter(({ id }) => id.startsWith("reflex@"));
    if (ours[0] && !ours.some(({ enabled }) => enabled)) {
      return fail("The plugin is disabled", `Run \`claude plugin enable ${ours[0].id}\`.`);
    }
    const [path, startedAt] = await Promise.all([readRunMode(project), lastSession(project).get()]);
    const started = startedAt ? `; last session ${time(startedAt)}` : "";
    if (path === "in-process") return ok(`Runs inside Claude Code${started}`);
    if (path === "command") {
      const hasMod = plugins.some(({ id, enabled }) => id.startsWith("reflex-mod@") && enabled);
      const step = hasMod
        ? "Update Claude Code, or ask your administrator to allow mods (plugins that run inside Claude Code)."
        : "Run `claude plugin install reflex-mod@reflexkit`.";
      const remedy = `Every rule is in force, but each call waits for Node. ${step}`;
      return warn(`Runs as a command hook${started}`, remedy);
    }
    if (startedAt) return ok(`Loaded, and has judged no call here yet${started}`);
    const remedy = ours[0] ? "Start Claude Code here, or restart it." : "Run `claude plugin install reflex@reflexkit`.";
    return warn("Has not run in this project yet", remedy);
  },

  async Secrets(project) {
    if (!masksOutput({ project })) return ok("Output is not masked, since the rule secrets/masked-output is disabled");
    if ((await readRunMode(project)) !== "command") return ok("Masked in the output of shell commands and MCP tools");
    const detail = "Masked in the output of calls that succeed. A command hook cannot mask a failed command's output";
    return warn(
      detail,
      "The mod masks both. It comes with `claude plugin install reflex-mod@reflexkit`, where mods are on.",
    );
  },

  async Settings(project) {
    const all = (await checkPolicy(project.policy)).length + project.misplaced.length;
    return all > 0 ? fail(count(all, "problem"), "Run `reflexkit check` to see where.") : ok(rulesInForce(project));
  },

  async State({ store, env, policy }) {
    await store.user().value("doctor", { initial: 0 }).set(Date.now());
    return ok(shortPath(stateFolder(env), policy.workspace));
  },

  async Codex(project, { live }) {
    const { offReason } = project.settings.review;
    const isChoice = !project.policy.problems.some(({ mayHideOptOut }) => mayHideOptOut);
    if (offReason)
      return isChoice ? ok(`Not used: ${offReason}`) : warn(`Not used: ${offReason}`, "Repair the settings.");
    return usesClaude(project) ? ok("Not used: Claude is the reviewer") : checkCodex(project, live);
  },

  async "Claude as reviewer"(project, { live }) {
    if (project.settings.review.offReason || !usesClaude(project)) return ok("Not used");
    if (!findReviewer(project)) return fail("`claude` is not on the PATH", "Put it there, or choose Codex.");
    return checkCalls(project, live, "Claude", "Found");
  },
};

async function checkCodex(project: Project, live: boolean): Promise<Check> {
  const codex = await inspectCodex({ env: project.env });
  if (codex.ok)
    return checkCalls(
      project,
      live,
      codex.version,
      `${codex.version}, ${codex.loginStored ? "with a" : "no"} stored login`,
    );
  const { kind, message, remedy } = codex.failure;
  if (kind !== "not-installed") return fail(oneLine(maskSecrets(message)), remedy);
  return warn(message, `${remedy} Or set "review": { "reviewer": "claude" } in your own settings file.`);
}

async function checkCalls(project: Project, live: boolean, name: string, found: string): Promise<Check> {
  if (live) {
    const prompt = "This is a connection test. Reply with the single word PASS.";
    const reply = await askReviewer(project, { prompt, purpose: "advice", signal: AbortSignal.timeout(LIVE_CALL_MS) });
    return reply.ok ? ok(`${name} answered a call`) : fail(oneLine(maskSecrets(reply.message)), reply.remedy);
  }
  const { paused } = await openGate(project).status();
  if (paused) return warn(`Calls are paused until ${time(paused.until)}: ${oneLine(paused.message)}`, paused.remedy);
  return ok(`${found}; --live tries a call`);
}

const outputOf = (program: string, args: string[]): Promise<string> =>
  promisify(execFile)(program, args, { timeout: 30_000 }).then(
    ({ stdout }) => stdout,
    () => "",
  );

const versionOf = async (program: string) => /\d+\.\d+\.\d+/.exec(await outputOf(program, ["--version"]))?.[0];

const isOlder = (version: string, than: string) => version.localeCompare(than, "en", { numeric: true }) < 0;
