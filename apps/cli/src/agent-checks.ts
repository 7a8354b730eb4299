import { existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { isRegistered, type OtherHost, placeOf, type Registration } from "@reflexkit/hook-sdk/install";
import type { Project } from "@reflexkit/project";
import { lastCallFile, sharedDataFolder } from "@reflexkit/project/agents";
import { agents, hasCopy, isCopyCurrent, otherHosts, registrationOf } from "./agents.ts";
import { time } from "./format.ts";
import type { Check } from "./health.ts";

/** One check for each agent, other than Claude Code, that is installed on this machine. */
export const agentChecks = (): Record<string, (project: Project) => Promise<Check>> =>
  Object.fromEntries(
    otherHosts.filter(isInstalled).map((host) => [`Guard in ${agents[host].title}`, (project) => check(host, project)]),
  );

const homeOf = (host: OtherHost) => placeOf(registrationOf(host)).home;

function isInstalled(host: OtherHost): boolean {
  const folders = process.env.PATH?.split(delimiter).filter(Boolean) ?? [];
  const programs = folders.flatMap((folder) => ["", ".exe"].map((suffix) => join(folder, host + suffix)));
  return [homeOf(host), ...programs].some((path) => existsSync(path));
}

async function check(host: OtherHost, { policy }: Project): Promise<Check> {
  const registrations: Registration[] = [];
  for (const one of [registrationOf(host), registrationOf(host, policy.workspace.root)]) {
    if (await isRegistered(one)) registrations.push(one);
  }
  const ways = [
    ...registrations.map(({ root }) => (root ? "for this project" : "for you")),
    ...(hasPlugin(host) ? ["as a plugin"] : []),
  ];
  const judgedAt = statSync(lastCallFile(sharedDataFolder(process.env), host), { throwIfNoEntry: false })?.mtimeMs;
  const judged = judgedAt ? `last judged a call ${time(judgedAt)}` : "has judged no call yet";
  const detail = `${ways.length > 0 ? `Set up ${ways.join(" and ")}` : "Not set up"}; ${judged}`;

  if (ways.length === 0) return { status: "warn", detail, remedy: `Run \`reflexkit install ${host}\`.` };
  for (const one of registrations) {
    const remedy = `Run \`reflexkit install ${host}${one.root ? " --project" : ""}\`.`;
    if (!hasCopy(one)) return { status: "fail", detail: `${detail}. Its program ${one.script} is missing`, remedy };
    if (!(await isCopyCurrent(one))) return { status: "warn", detail: `${detail}. It runs another version`, remedy };
  }
  if (judgedAt) return { status: "ok", detail };
  const { trust, title } = agents[host];
  const step = registrations[0]?.root ? trust.project : trust.user;
  return { status: "warn", detail, remedy: step ?? `Start ${title}, or restart it.` };
}

/** Where each agent's own installer notes a plugin, and what it writes there. */
const pluginRecords: Partial<Record<OtherHost, [file: string, entry: RegExp]>> = {
  codex: ["config.toml", /^\[plugins\."reflex@[^"]+"\]\s+enabled = true/m],
  copilot: ["settings.json", /"reflex@[^"]+": true/],
  qwen: ["extensions/reflex/qwen-extension.json", /"reflex"/],
};

function hasPlugin(host: OtherHost): boolean {
  const [file, entry] = pluginRecords[host] ?? [];
  const path = file && join(homeOf(host), file);
  return Boolean(path && existsSync(path) && entry?.test(readFileSync(path, "utf8")));
}
