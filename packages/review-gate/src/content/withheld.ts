import type { Context } from "../context.ts";
import { isSecretsFile } from "../privacy/secrets-file.ts";
import { statOf } from "./content.ts";
import { listFiles } from "./listing.ts";
import { Screen } from "./screen.ts";

const MAX_LEARNT_BYTES = 16 * 1024 * 1024;
const MAX_GLANCED_FILES = 400;
const MAX_GLANCED_BYTES = 256 * 1024;

/** A screen for what is about to be sent. It has learnt the withheld files under these folders, ignored ones included. */
export async function screenFor(context: Context, roots: readonly string[]): Promise<Screen> {
  const screen = await Screen.open(context);
  const listings = await Promise.all([...new Set(roots)].map((root) => listFiles(root, { ignored: true })));
  let bytes = 0;
  const prints = (await screen.withheldAmong(listings.flat())).flatMap((path) => {
    bytes += statOf(path)?.size ?? 0;
    return bytes <= MAX_LEARNT_BYTES || isSecretsFile(path) ? screen.learn(path) : [];
  });
  await screen.remember(prints.filter(({ path }) => isSecretsFile(path)));
  return screen;
}

/** Remembers the withheld files among these before the agent can move them. The user waits, so the work is bounded. */
export async function glanceAt(screen: Screen, paths: string[]): Promise<void> {
  const likely = paths.filter((path, index) => index < MAX_GLANCED_FILES || isSecretsFile(path));
  const small = (await screen.withheldAmong(likely)).filter((path) => (statOf(path)?.size ?? 0) < MAX_GLANCED_BYTES);
  await screen.remember(small.slice(0, MAX_GLANCED_FILES).flatMap((path) => screen.learn(path)));
}
