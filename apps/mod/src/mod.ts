import { type Engine, hostOf, isActive, type On } from "@reflexkit/hook-sdk/mod";
import { count, openProject } from "@reflexkit/project";
import { readStatus } from "@reflexkit/review-gate/status";
import { registerSecrets } from "./secrets.ts";

const REFRESH_MS = 2000;

/** What the plugin shows where mods load. None of it is on the path of a tool call. */
export function register(on: On): void {
  registerSecrets(on);
  on("session.start", async ($, event, next) => {
    showReviews($);
    await offerCommand($);
    return next(event);
  });
  on("command.run", { command: "reflex" }, async ($) => ({ text: await status($), isTextDisplayOnly: true }));
}

let isOffered = false;

/** The main plugin can load after the session has started, so this is tried until it is there. */
async function offerCommand($: Engine): Promise<void> {
  if (isOffered || !(await isActive($).catch(() => false))) return;
  const description = "Show the rules in force, recent decisions and open findings";
  await $.command.register({ name: "reflex", description, immediate: true });
  isOffered = true;
}

/** Reviews run in other processes, so the status line follows their state on disk. */
function showReviews($: Engine): void {
  let shown: string | undefined;
  $.clock.every(REFRESH_MS, async () => {
    await offerCommand($);
    // The hooks tell the user when the state cannot be read.
    const line = await reviewLine($).catch(() => undefined);
    if (line !== shown) $.ui.status(line);
    shown = line;
  });
}

async function reviewLine($: Engine): Promise<string | undefined> {
  const { store, policy } = await openProject(await hostOf($));
  const { running, open } = await readStatus(store, policy.workspace.repository);
  const parts = [
    running > 0 && `${count(running, "review")} running`,
    open > 0 && `${count(open, "open FAIL")} (/reflex)`,
  ];
  return parts.filter(Boolean).join(" · ") || undefined;
}

async function status($: Engine): Promise<string> {
  if (!(await isActive($))) return "The reflex plugin is off, or is another version than reflex-mod.";
  const { projectDir: cwd, env } = await hostOf($);
  const argv = ["node", `${env.CLAUDE_PLUGIN_ROOT}/bin/reflexkit`, "status"];
  try {
    const { stdout, stderr } = await $.process.run(argv, { cwd, env: { ...env, NO_COLOR: "1" } });
    return `${stdout}${stderr}`.trim();
  } catch (error) {
    return `The guard is on, but this command needs Node 20 or later on the PATH. (${Object(error).message})`;
  }
}
