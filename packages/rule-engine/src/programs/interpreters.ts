import { derivedFrom } from "../effects/placeholders.ts";
import { followCode, type Language } from "./code.ts";
import type { Process } from "./process.ts";
import type { Act, Programs } from "./program.ts";
import { edit, insertedBy } from "./readers.ts";
import { packageRunner, runsPackageProgram } from "./wrappers.ts";

/** Follows the code given with `--eval`, on standard input, or in a file that the same command wrote. */
const interprets =
  (language: Language): Act =>
  (proc) => {
    const { args } = proc;
    const inline = args.all("--eval");
    const code = inline.length > 0 ? inline.join("\n") : proc.takeProgram();
    const printed = followCode(code, language, proc);
    // With `-n` or `-p`, or by reading `<>`, Perl and Ruby go through the files that follow.
    const isFilter = (language === "perl" || language === "ruby") && (args.has("-n", "-p") || /<>|ARGF/.test(code));
    if (!isFilter || !args.has("-i")) return printed + edit(proc, isFilter ? args.rest : [], false);
    proc.write(args.rest, { change: "edit", content: code.startsWith("s") ? insertedBy(code) : undefined });
    return printed;
  };

/** Programs that run code in another language. */
export const INTERPRETERS: Programs = {
  "python py pypy": {
    options: "c|eval= W= X= m",
    own: 0,
    forwardsStatus: true,
    act: (proc) => (proc.args.has("-m") ? runModule(proc) : interprets("python")(proc)),
  },
  "node nodejs tsx ts-node zx": {
    options: "e|eval= p|print r|require= import= env-file= input-type=",
    own: 0,
    forwardsStatus: true,
    act: (proc) =>
      proc.args.has("-p") && !proc.args.has("-e")
        ? followCode(proc.args.rest[0] ?? "", "js", proc)
        : interprets("js")(proc),
  },
  bun: {
    options: "e|eval|p|print= cwd|chdir= env-file= dry-run",
    subcommands: { x: packageRunner("p|package="), run: { forwardsStatus: true, act: runsPackageProgram } },
    act: interprets("js"),
  },
  deno: {
    subcommands: {
      eval: { act: (proc) => followCode(proc.args.rest[0] ?? "", "js", proc) },
      run: { options: "c|config= import-map=", own: 0, forwardsStatus: true, act: interprets("js") },
    },
  },
  perl: { options: "e|E|eval= i? I? M? m? F?", own: 0, forwardsStatus: true, act: interprets("perl") },
  ruby: { options: "e|eval= i? I= r= F?", own: 0, forwardsStatus: true, act: interprets("ruby") },
  php: { options: "r|eval= d=", own: 0, forwardsStatus: true, act: interprets("php") },
};

function runModule(proc: Process): string {
  const [name = "", ...words] = proc.args.rest;
  proc.scriptArgv = proc.args.rest;
  if (name !== "json.tool") return proc.run(proc.args.rest);
  return derivedFrom(proc.read(words.filter((word) => !word.startsWith("-")).slice(0, 1)));
}
