import { derivedFrom } from "../effects/marks.ts";
import type { Call } from "../shell/call.ts";
import { followCode, type Language } from "./code.ts";
import type { Act, Programs } from "./program.ts";
import { edit, insertedBy } from "./readers.ts";
import { packageRunner, runsPackageProgram } from "./wrappers.ts";

/** Follows the code given with `--eval`, on standard input, or in a file that the same command wrote. */
const interprets =
  (language: Language): Act =>
  (call) => {
    const { args } = call;
    const inline = args.all("--eval");
    const code = inline.length > 0 ? inline.join("\n") : call.takeProgram();
    const printed = followCode(code, language, call);
    // With `-n` or `-p`, or by reading `<>`, Perl and Ruby go through the files that follow.
    const isFilter = (language === "perl" || language === "ruby") && (args.has("-n", "-p") || /<>|ARGF/.test(code));
    if (!isFilter || !args.has("-i")) return printed + edit(call, isFilter ? args.rest : [], false);
    call.write(args.rest, code.startsWith("s") ? { content: insertedBy(code) } : {});
    return printed;
  };

/** Programs that run code in another language. */
export const INTERPRETERS: Programs = {
  "python py pypy": {
    options: "c|eval= W= X= m",
    own: 0,
    act: (call) => (call.args.has("-m") ? runModule(call) : interprets("python")(call)),
  },
  "node nodejs tsx ts-node zx": {
    options: "e|eval= p|print r|require= import= env-file= input-type=",
    own: 0,
    act: (call) =>
      call.args.has("-p") && !call.args.has("-e")
        ? followCode(call.args.rest[0] ?? "", "js", call)
        : interprets("js")(call),
  },
  bun: {
    options: "e|eval|p|print= cwd|chdir= env-file= dry-run",
    subcommands: { x: packageRunner("p|package="), run: { act: runsPackageProgram } },
    act: interprets("js"),
  },
  deno: { subcommands: { eval: { act: (call) => followCode(call.args.rest[0] ?? "", "js", call) } } },
  perl: { options: "e|E|eval= i? I? M? m? F?", own: 0, act: interprets("perl") },
  ruby: { options: "e|eval= i? I= r= F?", own: 0, act: interprets("ruby") },
  php: { options: "r|eval= d=", own: 0, act: interprets("php") },
};

function runModule(call: Call): string {
  const [name = "", ...words] = call.args.rest;
  if (name !== "json.tool") return call.run(call.args.rest);
  return derivedFrom(call.read(words.filter((word) => !word.startsWith("-")).slice(0, 1)));
}
