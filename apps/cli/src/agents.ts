import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, rmdir, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, posix, resolve } from "node:path";
import { isRegistered, type OtherHost, type Registration } from "@reflexkit/hook-sdk/install";

interface Agent {
  title: string;
  /** What the user still has to do before the agent runs their own hooks, and before it runs a project's. */
  trust: { user?: string; project?: string };
}

const CODEX_REVIEW = 'approve the hooks under "Hooks need review". Until then, `codex exec` skips them without a word.';

export const agents: Record<OtherHost, Agent> = {
  codex: {
    title: "Codex",
    trust: {
      user: `Start \`codex\` and ${CODEX_REVIEW}`,
      project: `Start \`codex\` here, trust the folder, and ${CODEX_REVIEW}`,
    },
  },
  copilot: { title: "Copilot CLI", trust: { project: "Start `copilot` here and trust the folder." } },
  gemini: { title: "Gemini CLI", trust: { project: "Start `gemini` here and trust the folder." } },
  qwen: {
    title: "Qwen Code",
    trust: {
      project: "Start `qwen` here and approve the project's hooks, or turn on folder trust and trust the folder.",
    },
  },
  opencode: { title: "OpenCode", trust: {} },
};

export const otherHosts = Object.keys(agents) as OtherHost[];

/** The bundle that serves an agent: a folder in the plugin's `dist`, and the program in it. */
const bundleOf = (host: OtherHost) => (host === "opencode" ? "opencode/hooks.mjs" : "agents/hooks.cjs");

/** The plugin's own folder moves at each update, so an agent runs a copy: the user's, or one that the project commits. */
export function registrationOf(host: OtherHost, root?: string): Registration {
  const userFolder = join(process.env.XDG_DATA_HOME || join(homedir(), ".local/share"), "reflexkit");
  const script = root ? posix.join(".reflex/hooks", bundleOf(host)) : resolve(userFolder, bundleOf(host));
  return { host, name: "reflex", root, script };
}

const copyFolder = ({ root = "", script }: Registration) => dirname(resolve(root, script));

/** Each file that belongs in the copy, with its content. */
async function filesOf(registration: Registration): Promise<[string, Buffer][]> {
  const bundle = join(import.meta.dirname, dirname(bundleOf(registration.host)));
  const sources = [
    ...(await readdir(bundle)).map((name) => join(bundle, name)),
    join(bundle, "../THIRD-PARTY-NOTICES.txt"),
  ];
  const files = sources.map(async (source): Promise<[string, Buffer]> => [basename(source), await readFile(source)]);
  // Git must neither change the line ends of the bundle nor show it in diffs.
  const attributes: [string, Buffer][] = registration.root
    ? [[".gitattributes", Buffer.from("* binary linguist-generated\n")]]
    : [];
  return [...(await Promise.all(files)), ...attributes].map(([name, bytes]) => [
    join(copyFolder(registration), name),
    bytes,
  ]);
}

async function staleFiles(registration: Registration) {
  const files = await filesOf(registration);
  const present = await Promise.all(files.map(([path]) => readFile(path).catch(() => undefined)));
  return files.filter(([, bytes], index) => !present[index]?.equals(bytes));
}

export const hasCopy = ({ root = "", script }: Registration): boolean => existsSync(resolve(root, script));

export const isCopyCurrent = async (registration: Registration): Promise<boolean> =>
  (await staleFiles(registration)).length === 0;

export async function updateCopy(registration: Registration): Promise<void> {
  await mkdir(copyFolder(registration), { recursive: true });
  for (const [path, bytes] of await staleFiles(registration)) {
    // A running session must never start half a file.
    await writeFile(`${path}.draft`, bytes);
    await rename(`${path}.draft`, path);
  }
}

export async function removeUnusedCopy(registration: Registration): Promise<void> {
  const sharing = otherHosts.filter((host) => bundleOf(host) === bundleOf(registration.host));
  // An agent whose settings cannot be read may still need it.
  const uses = sharing.map((host) => isRegistered({ ...registration, host }).catch(() => true));
  if ((await Promise.all(uses)).includes(true)) return;
  await rm(copyFolder(registration), { recursive: true, force: true });
  await rmdir(dirname(copyFolder(registration))).catch(() => {});
}
