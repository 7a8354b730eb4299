import { parseArgs } from "node:util";
import manifest from "../../plugin/.claude-plugin/plugin.json" with { type: "json" };
import { type Command, EXIT, type Result } from "./command.ts";
import { check } from "./commands/check.ts";
import { corrections } from "./commands/corrections.ts";
import { doctor } from "./commands/doctor.ts";
import { explain } from "./commands/explain.ts";
import { dismiss, findings } from "./commands/findings.ts";
import { install, uninstall } from "./commands/install.ts";
import { log } from "./commands/log.ts";
import { replay } from "./commands/replay.ts";
import { review } from "./commands/review.ts";
import { rules } from "./commands/rules.ts";
import { addRule } from "./commands/rules-add.ts";
import { schema } from "./commands/schema.ts";
import { status } from "./commands/status.ts";
import { undo } from "./commands/undo.ts";
import { helpFor, overview } from "./help.ts";
import { locateProject } from "./locate.ts";
import { print, showProgress, styled } from "./output.ts";

const commands = [
  status,
  explain,
  check,
  rules,
  addRule,
  replay,
  corrections,
  log,
  undo,
  review,
  findings,
  dismiss,
  install,
  uninstall,
  doctor,
  schema,
];

const words = process.argv.slice(2);
const wantsJson = words.includes("--json");

// A reader such as `head` may leave early.
process.stdout.on("error", () => process.exit());

try {
  const { data, lines, code } = await run().finally(showProgress);
  print(wantsJson ? [JSON.stringify(data, null, 2)] : lines);
  process.exitCode = code;
} catch (error) {
  const { message } = error as Error;
  if (wantsJson) print([JSON.stringify({ error: message })]);
  else print([[styled("red", "reflexkit: "), message]], process.stderr);
  process.exitCode = EXIT.unable;
}

async function run(): Promise<Result> {
  const [first = "--help", ...rest] = words[0] === "help" ? [...words.slice(1), "--help"] : words;
  if (first === "--version") return { data: { version: manifest.version }, lines: [manifest.version] };
  if (first === "--help" || first === "-h") return overview(commands);

  const given = [first, ...rest];
  const command = commands.findLast(({ name }) => name.split(" ").every((word, index) => given[index] === word));
  if (!command) throw new Error(`"${first}" is not a command. \`reflexkit --help\` lists them.`);
  const call = parse(command, given.slice(command.name.split(" ").length));
  return call.flags.has("help") ? helpFor(command) : command.run(await locateProject(), call);
}

function parse({ name, operand, options = {} }: Command, args: string[]) {
  const own = Object.entries(options).map(([key, { value }]) => [key, { type: value ? "string" : "boolean" }] as const);
  try {
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: { ...Object.fromEntries(own), json: { type: "boolean" }, help: { type: "boolean", short: "h" } },
    });
    const extra = operand?.endsWith("...") ? undefined : positionals[operand ? 1 : 0];
    if (extra !== undefined) throw new Error(`"${extra}" was not expected${operand ? "; quote text with spaces" : ""}`);
    return {
      operands: positionals,
      values: Object.fromEntries(
        Object.entries(values).flatMap(([key, value]) => (value === true ? [] : [[key, String(value)]])),
      ),
      flags: new Set(Object.keys(values)),
    };
  } catch (error) {
    throw new Error(`${(error as Error).message.split(/\.\s/)[0]}. See \`reflexkit ${name} --help\`.`);
  }
}
