import { join, resolve, sep } from "node:path";
import { commitOf, gitFields, gitLines } from "../git/run.ts";
import { statOf } from "../paths.ts";
import { contentOf } from "./rebuildable.ts";
import { search } from "./search.ts";
import type { GitThreat, Loss, Selector } from "./threat.ts";
import { readTracking } from "./tracking.ts";

/** The mode of a submodule's entry in the index. */
export const GITLINK = "160000";

/** Adds what `git restore`, `git checkout` or `git reset --hard` would overwrite. */
export async function addOverwritten(loss: Loss, root: string, threat: GitThreat): Promise<void> {
  const { cwd, content = [], pathspecs = [":/"], refs } = threat;
  const resetsIndex = content.includes("staged");
  const revision = threat.source ?? (resetsIndex ? "HEAD" : undefined);
  const isWhole = !threat.deletes && (pathspecs.includes(":/") || (cwd === root && pathspecs.includes(".")));
  const list = (...command: string[]) => gitFields(cwd, [...command, "--", ...pathspecs]);
  const [selected, source, whole] = await Promise.all([
    isWhole && pathspecs.length === 1 ? undefined : list("ls-files", "-z", "--full-name"),
    revision && commitOf(cwd, revision),
    isWhole ? readTracking(root) : undefined,
  ]);
  // The index entries that are replaced. Against HEAD, those are the staged ones.
  const compare = (commit: string) =>
    !selected && commit === whole?.status.head
      ? whole.status.staged
      : list("diff-index", "--cached", "--name-only", "-z", commit);
  const differing = new Set(threat.deletes ? selected : source ? await compare(source) : []);
  if (selected?.length === 0 && differing.size === 0) return;

  const tracking = whole ?? (await readTracking(root, [...(selected ?? []), ...differing]));
  const chosen = selected && new Set(selected);
  const names = new Set([...tracking.changed.filter((name) => chosen?.has(name) ?? true), ...differing]);
  const [staged, unstaged] = [new Set(tracking.status.staged), new Set(tracking.status.unstaged)];
  // Where HEAD moves, git itself can bring the committed files back.
  const headMoves =
    refs?.some(({ name }) => name === "HEAD") ||
    (pathspecs.includes(":/") && source && source !== tracking.status.head);
  const index: string[] = [];
  const obstacles = new Set<string>();
  for (const name of names) {
    const path = join(root, name);
    const state = tracking.stateOf(path);
    const isStagedOnly = staged.has(name) && !unstaged.has(name);
    const losesStaged = resetsIndex && staged.has(name) && (!source || differing.has(name) || headMoves);
    if (losesStaged || (resetsIndex && !headMoves && differing.has(name))) index.push(name);

    // To write a file, git removes whatever stands in its way, tracked or not.
    const obstacle = threat.deletes ? undefined : obstacleTo(root, name);
    if (obstacle) {
      obstacles.add(obstacle);
      continue;
    }
    const stats = statOf(path);
    if (stats && !stats.isDirectory() && state !== "committed" && (losesStaged || !isStagedOnly)) {
      const kind = contentOf(path, false);
      loss.files.push({ path, stats, state, ...(kind && { content: kind }) });
    } else if (!stats?.isDirectory() && (!headMoves || state === "changed")) loss.others.push(path);
  }
  if (obstacles.size > 0) {
    const around = whole ?? (await readTracking(root, [...obstacles]));
    for (const name of obstacles) await search(loss, join(root, name), root, around, {});
  }
  loss.checkout = { root, head: tracking.status.head, index };
}

/** The name of a folder that has taken a tracked file's place, or of a file or link that has taken its folder's. */
function obstacleTo(root: string, name: string): string | undefined {
  const parts = name.split("/");
  for (let depth = 1; depth < parts.length; depth++) {
    const above = parts.slice(0, depth).join("/");
    if (statOf(join(root, above))?.isDirectory() === false) return above;
  }
  const isSubmodule = () => statOf(join(root, name, ".git"));
  return statOf(join(root, name))?.isDirectory() && !isSubmodule() ? name : undefined;
}

/** Whether a discard reaches into the submodules. */
export async function recurses(root: string, threat: GitThreat): Promise<boolean> {
  if (threat.deletes || !statOf(join(root, ".gitmodules"))) return false;
  return threat.recurses ?? (await gitLines(root, ["config", "--bool", "submodule.recurse"]))[0] === "true";
}

/** Adds what `git submodule update --force` would overwrite. */
export async function addInSubmodules(loss: Loss, root: string, { cwd, pathspecs = [":/"] }: GitThreat) {
  for (const entry of await gitFields(cwd, ["ls-files", "-z", "--stage", "--full-name", "--", ...pathspecs])) {
    const folder = join(root, entry.slice(entry.indexOf("\t") + 1));
    if (!entry.startsWith(GITLINK) || !statOf(join(folder, ".git"))) continue;
    const { checkout } = loss;
    await addOverwritten(loss, folder, { kind: "git", cwd: folder, content: ["unstaged", "staged"] });
    // A loss notes one index, and the outer one comes first.
    loss.checkout = checkout ?? loss.checkout;
  }
}

/** Adds what `git clean` would delete. */
export async function addCleaned(loss: Loss, root: string, threat: GitThreat): Promise<void> {
  const { cwd, content = [], pathspecs = ["."], spares = {} } = threat;
  const states = (["untracked", "ignored"] as const).filter((state) => content.includes(state));
  const flags = [
    ...(states.length === 1 ? ["--exclude-standard"] : []),
    ...(states.includes("untracked") ? (spares.patterns ?? []).map((glob) => `--exclude=${glob}`) : ["--ignored"]),
  ];
  const found = await gitFields(cwd, ["ls-files", "-zo", "--full-name", "--directory", ...flags, "--", ...pathspecs]);
  if (found.length === 0) return;
  const tracking = await readTracking(
    root,
    found.map((name) => name.replace(/\/$/, "")),
  );
  const filesOnly: Selector = (_, isFolder) => (isFolder ? "skip" : "take");
  for (const name of found) {
    // In a folder that is untracked as a whole, git lists that folder.
    const isAround = name.endsWith("/") && `${cwd}${sep}`.startsWith(join(root, name));
    if (spares.folders && name.endsWith("/") && !isAround) continue;
    const select = spares.folders ? filesOnly : undefined;
    const path = isAround ? cwd : resolve(root, name);
    await search(loss, path, root, tracking, { states, select, sparesRepositories: spares.repositories });
  }
}
