import { BUILTINS } from "./builtins.ts";
import { CLIENTS } from "./clients.ts";
import { COPIERS } from "./copiers.ts";
import { FILE_TOOLS } from "./file-tools.ts";
import { FINDERS } from "./finders.ts";
import { GIT } from "./git.ts";
import { INTERPRETERS } from "./interpreters.ts";
import { NETWORK } from "./network.ts";
import { PRINTERS } from "./printers.ts";
import { findProgram, type Program, type Programs } from "./program.ts";
import { READERS } from "./readers.ts";
import { REPEATERS } from "./repeaters.ts";
import { SEARCHERS } from "./searchers.ts";
import { WRAPPERS } from "./wrappers.ts";

const PROGRAMS: Programs = {
  ...BUILTINS,
  ...CLIENTS,
  ...COPIERS,
  ...FILE_TOOLS,
  ...FINDERS,
  ...GIT,
  ...INTERPRETERS,
  ...NETWORK,
  ...PRINTERS,
  ...READERS,
  ...REPEATERS,
  ...SEARCHERS,
  ...WRAPPERS,
};

/** The entry for a program, also under a name with a version, such as `python3.12`. */
export function programNamed(name: string): Program | undefined {
  return findProgram(PROGRAMS, name) ?? findProgram(PROGRAMS, /^([a-z]+)[\d.]+$/.exec(name)?.[1] ?? "");
}
