import { createLoader, decide, memoryFiles } from "../../src/index.ts";
import { effectsOf } from "../../src/tools/effects-of.ts";

export const workspace = {
  cwd: "/home/dev/app",
  root: "/home/dev/app",
  home: "/home/dev",
  temp: ["/tmp"],
  caseSensitive: true,
};

export const files = memoryFiles({
  "/home/dev/app/.git/HEAD": "ref: refs/heads/main\n",
  "/home/dev/app/.git/refs/heads/docs": "",
  "/home/dev/app/.env": "KEY=1\n",
  "/home/dev/app/.env.local": "KEY=2\n",
  "/home/dev/app/.env.example": "KEY=\n",
  "/home/dev/app/docs/spec.md": "",
  "/home/dev/app/src/index.ts": "",
  "/home/dev/app/packages/api/.env": "KEY=3\n",
  "/home/dev/app/signer/.env": 'KEY="first line\nsecond line"\n',
  "/home/dev/app/settings": { link: ".env" },
  "/home/dev/app/shared": { link: "/opt/shared" },
  "/home/dev/.ssh/id_ed25519": "",
  "/home/dev/.ssh/id_ed25519.pub": "",
  "/opt/shared/data/a.csv": "",
  "/tmp/": "",
  "/usr/bin/": "",
});

const loadPolicy = createLoader({ files, folder: workspace.cwd, env: { HOME: workspace.home } });

export const decisionOn = async (call: { tool: string; input: unknown }) => decide(call, await loadPolicy());

/** Whether the default rules keep a call from running at once. */
export const isStopped = async (call: { tool: string; input: unknown }) =>
  (await decisionOn(call)).action !== undefined;

export const analyse = (command: string, options = {}) =>
  effectsOf({ tool: "Bash", input: { command } }, workspace, files, options);

export async function runsOf(command: string, options = {}) {
  return (await analyse(command, options)).effects.filter((effect) => effect.kind === "run");
}

/** The paths and URLs that a call touches, one line each: `delete -r /home/dev/app/dist`. */
export async function touched(call: string | { tool: string; input: unknown }, place = workspace, disk = files) {
  const toolCall = typeof call === "string" ? { tool: "Bash", input: { command: call } } : call;
  const { effects } = await effectsOf(toolCall, place, disk);
  return effects.flatMap((effect) => {
    if (effect.kind === "fetch") return `fetch ${effect.url}`;
    if (effect.kind === "run" || effect.kind === "tool") return [];
    const { kind, path, real, recursive, contents } = effect;
    return `${kind}${recursive ? " -r" : ""} ${path}${contents ? " (contents)" : ""}${real === path ? "" : ` -> ${real}`}`;
  });
}
