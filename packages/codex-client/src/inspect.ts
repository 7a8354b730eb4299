import { type Cause, CODEX_REMEDIES, type CodexFailure, classifyExit, notInstalled, toFailure } from "./failures.ts";
import { inEmptyFolder } from "./folder.ts";
import { type CodexLocation, findCodex } from "./locate.ts";
import { spawnProgram } from "./process.ts";
import { readUserConfig } from "./user-config.ts";
import { checkVersion } from "./version.ts";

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

const failed = (cause: Cause): CodexStatus => ({ ok: false, failure: toFailure(cause, CODEX_REMEDIES) });

/** Whether Codex is installed, starts and is new enough, its version, and a hint about its login. Makes no model call. */
export async function inspectCodex(location: CodexLocation = {}): Promise<CodexStatus> {
  const path = findCodex(location);
  if (!path) return failed(notInstalled("Codex"));
  const { env } = await readUserConfig(location.env ?? process.env);
  return inEmptyFolder(async (folder) => {
    const launch = { path, env, folder, signal: AbortSignal.timeout(TIMEOUT_MS) };
    const [version, login] = await Promise.all([checkVersion(launch), spawnProgram(launch, ["login", "status"])]);
    if (typeof version !== "string") return failed(version);
    const cause = classifyExit(login);
    return cause.kind === "bad-config" ? failed(cause) : { ok: true, path, version, loginStored: login.ok };
  });
}
