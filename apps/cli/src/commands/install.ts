import { shortPath } from "@reflexkit/guard";
import { isRegistered, placeOf, type Registration, register, unregister } from "@reflexkit/hook-sdk/install";
import type { Project } from "@reflexkit/project";
import { agents, otherHosts, registrationOf, removeUnusedCopy, updateCopy } from "../agents.ts";
import type { Command, Invocation } from "../command.ts";

export const install: Command = {
  name: "install",
  summary: `Set the guard up in another agent: ${otherHosts.join(", ")}`,
  operand: "HOST",
  options: { project: { help: "For everyone who works in this repository, instead of for you in every project" } },
  examples: ["install codex", "install gemini --project"],
  async run(project, call) {
    const registration = chosen(project, call);
    const { host, root } = registration;
    // This also refuses settings that cannot be read, before anything is written.
    const wasThere = await isRegistered(registration);
    await updateCopy(registration);
    await register(registration);

    const { title, trust } = agents[host];
    const { config } = placeOf(registration);
    const file = shortPath(config, project.policy.workspace);
    const step = root ? trust.project : trust.user;
    return {
      data: { host, file: config, trust: step ?? null },
      lines: [
        `The guard is ${wasThere ? "up to date" : "set up"} for ${title} in ${file}.`,
        ...(root ? [`Commit that file and .reflex/hooks, which contains the guard's program.`] : []),
        step
          ? `One step is left${root ? " for each member of the team" : ""}. ${step}`
          : `No trust step is left. It runs from the next start of ${title}.`,
      ],
    };
  },
};

export const uninstall: Command = {
  name: "uninstall",
  summary: "Remove the guard from another agent",
  operand: "HOST",
  options: { project: { help: "From this repository, instead of from your own settings" } },
  examples: ["uninstall codex"],
  async run(project, call) {
    const registration = chosen(project, call);
    const { host, root } = registration;
    const removed = await isRegistered(registration);
    await unregister(registration);
    await removeUnusedCopy(registration);

    const { title } = agents[host];
    const { config } = placeOf(registration);
    const file = shortPath(config, project.policy.workspace);
    const other = registrationOf(host, root ? undefined : project.policy.workspace.root);
    const remains = await isRegistered(other).catch(() => false);
    return {
      data: { host, file: config, removed },
      lines: [
        removed
          ? `The guard is removed from ${file}. Restart ${title} if it is running.`
          : `The guard is not in ${file}.`,
        ...(remains
          ? [
              `It is still set up for ${root ? "you" : "this project"}. \`reflexkit uninstall ${host}${root ? "" : " --project"}\` removes that.`,
            ]
          : []),
      ],
    };
  },
};

function chosen({ policy }: Project, { operands: [name], flags }: Invocation): Registration {
  if (name === "claude") throw new Error("Claude Code has an installer of its own. See `claude plugin --help`.");
  const host = otherHosts.find((one) => one === name?.toLowerCase());
  if (!host)
    throw new Error(`${name ? `"${name}" is not a host` : "Name a host"}. The hosts are ${otherHosts.join(", ")}.`);
  return registrationOf(host, flags.has("project") ? policy.workspace.root : undefined);
}
