import { type CodexFailure, classifyExit, NOT_INSTALLED } from "./failures.ts";
import { inEmptyFolder } from "./folder.ts";
import { type CodexLocation, findCodex } from "./locate.ts";
import { spawnCodex } from "./process.ts";
import { readUserConfig } from "./user-config.ts";

export type CodexStatus =
  | {
      ok: true;
      path: string;
      version: string;
      /** Only a hint: a custom provider or CODEX_API_KEY needs no stored login, and a stored one may have expired. */
      loginStored: boolean;
    }
  | { ok: false; failure: CodexFailure };

const TIMEOUT_MS = 20_000;

/** Whether Codex is installed and starts, its version, and a hint about its login. Makes no model call. */
export async function inspectCodex(location: CodexLocation = {}): Promise<CodexStatus> {
  const path = findCodex(location);
  if (!path) return { ok: false, failure: NOT_INSTALLED };
  const { env } = await readUserConfig(location.env ?? process.env);
  return inEmptyFolder(async (folder) => {
    const launch = { path, env, folder, signal: AbortSignal.timeout(TIMEOUT_MS) };
    const [about, login] = await Promise.all([
      spawnCodex(launch, ["--version"]),
      spawnCodex(launch, ["login", "status"]),
    ]);
    const version = /\d+\.\d+\.\d\S*/.exec(about.stdout)?.[0];
    if (!version) return { ok: false, failure: classifyExit(about) };
    const failure = classifyExit(login);
    return failure.kind === "bad-config" ? { ok: false, failure } : { ok: true, path, version, loginStored: login.ok };
  });
}
