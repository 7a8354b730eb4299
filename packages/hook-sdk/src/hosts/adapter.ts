import type { Capabilities, Host, HostName } from "../context.ts";
import type { Outcome } from "../outcome.ts";
import type { CommandOutput } from "../protocol/command.ts";
import type { Fields } from "../values.ts";

/** One event of a host, in the shape that handlers see, which is Claude Code's. */
export interface Decoded {
  input: Fields;
  /** What the host can do with an answer to this very event. */
  can: Capabilities;
  /** The folder in which the host was started, if it says so. */
  projectDir?: string;
}

/** Everything that is particular to one host's protocol. */
export interface Adapter {
  name: HostName;
  decode(raw: Fields, env: Host["env"]): Decoded;
  /** The outcome has been fitted to `can`, so it contains only what the host carries out. */
  encode(outcome: Outcome, raw: Fields, lane: string): CommandOutput;
}
