import { refreshSecrets } from "@reflexkit/guard";
import type { Project } from "@reflexkit/project";

interface Entry {
  timestamp: string;
  hookType: string;
  payload: unknown;
}

const MAX_TEXT_LENGTH = 10_000;

/** Records a hook's input, with secrets masked, and returns the session's entries so far. */
export async function recordForDebugging(
  input: { session_id: string; hook_event_name: string },
  project: Project,
): Promise<Entry[]> {
  const { maskSecrets } = await import("@reflexkit/secrets");
  const known = await refreshSecrets({ project }, { cwd: project.policy.workspace.folder });
  const payload: unknown = JSON.parse(JSON.stringify(input), (_key, value: unknown) =>
    typeof value === "string" ? maskSecrets(value, { known }).slice(0, MAX_TEXT_LENGTH) : value,
  );
  const log = project.store.session(input.session_id).log<Entry>("session-data", { maxRecords: 100 });
  await log.append({ timestamp: new Date().toISOString(), hookType: input.hook_event_name, payload });
  return log.read();
}
