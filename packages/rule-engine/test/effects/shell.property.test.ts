import * as fc from "fast-check";
import { expect, test } from "vitest";
import { effectsOf } from "../../src/tools/effects-of.ts";
import { analyse, files, isStopped, workspace } from "./support.ts";

const stops = (command: string) => isStopped({ tool: "Bash", input: { command } });

const single = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const double = (text: string) => `"${text.replace(/["$`\\]/g, "\\$&")}"`;
const ansi = (text: string) => `$'${text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n")}'`;
const hereDocument = (text: string) => `<<'END${text.length}'\n${text}\nEND${text.length}\n`;

const stopped = fc.constantFrom(
  ["git", "reset", "--hard"],
  ["git", "-C", "api", "clean", "-fd"],
  ["git", "push", "origin", "+main"],
  ["git", "checkout", "--", "a b"],
  ["git", "stash", "clear"],
  ["rm", "-rf", "/home/dev"],
  ["rm", "-r", "../billing"],
  ["find", "/srv", "-delete"],
  ["cat", ".env"],
  ["grep", "KEY", "packages/api/.env"],
  ["head", "/home/dev/.ssh/id_ed25519"],
);

/** Ways to write one word that the shell reads alike. */
const spelling = fc.constantFrom<(word: string) => string>(
  (word) => (word.includes(" ") ? single(word) : word),
  single,
  double,
  ansi,
  (word) => word.replace(/./g, "\\$&"),
  (word) => single(word.slice(0, 1)) + double(word.slice(1)),
  (word) => `"$(printf %s ${single(word)})"`,
);

const prefix = fc.constantFrom(
  ...["sudo", "sudo -u dev --", "env A=1", "timeout -s KILL 5", "nice -n 5", "nohup", "stdbuf -oL", "/usr/bin/env"],
  ...["npx -y", "pnpm exec", "uv run", "rtk", "flock /tmp/lock"],
);

const simple = fc
  .tuple(stopped, fc.array(spelling, { minLength: 5, maxLength: 5 }), fc.array(prefix, { maxLength: 3 }))
  .map(([words, spellings, prefixes]) => [...prefixes, ...words.map((word, n) => spellings[n]?.(word))].join(" "));

const quote = fc.constantFrom(single, double, ansi);

/** Ways to put a script inside another that still runs it and shows its output. */
const layer = fc.oneof(
  fc.constantFrom<(script: string) => string>(
    (script) => `npm test; ${script}`,
    (script) => `ls && ${script}`,
    (script) => `false || ${script}`,
    (script) => `${script}\necho done`,
    (script) => `# first\n${script}`,
    (script) => `( ${script}\n)`,
    (script) => `{ ${script}\n} 2>&1 | tail -5`,
    (script) => `if true; then ${script}\nfi`,
    (script) => `for i in 1 2; do ${script}\ndone`,
    (script) => `while true; do ${script}\ndone`,
    (script) => `case a in a) ${script}\n;; esac`,
    (script) => `f${script.length}() { ${script}\n}; f${script.length}`,
    (script) => `echo "$( ${script}\n)"`,
    (script) => `cat <( ${script}\n)`,
    (script) => `bash ${hereDocument(script)}true`,
  ),
  fc
    .tuple(
      quote,
      fc.constantFrom(
        "bash -c @",
        "sudo sh -ec @",
        "eval @",
        "echo @ | bash",
        "bash <<< @",
        "trap @ EXIT",
        's=@; eval "$s"',
      ),
    )
    .map(
      ([quoted, form]) =>
        (script: string) =>
          form.replace("@", () => quoted(script)),
    ),
);

const wrapped = fc
  .tuple(simple, fc.array(layer, { maxLength: 5 }))
  .map(([command, layers]) => layers.reduce((script, wrap) => wrap(script), command));

test("a stopped command stays stopped when it is requoted, wrapped and chained", async () => {
  await fc.assert(fc.asyncProperty(wrapped, async (command) => void expect(await stops(command)).toBe(true)));
});

test("a stopped command passes when it is only mentioned", async () => {
  const mention = fc.constantFrom(
    "echo @",
    "git commit -m @",
    "gh pr create --body @",
    "grep -n @ a.md",
    'x=@; echo "$x"',
  );
  await fc.assert(
    fc.asyncProperty(wrapped, quote, mention, async (command, quoted, form) => {
      expect(await stops(form.replace("@", () => quoted(command)))).toBe(false);
      expect(await stops(`git commit -F - ${hereDocument(command)}`)).toBe(false);
    }),
  );
});

const SYNTAX = [
  ..."' \" ` \\ $ ${ $( $(( <( ( ) { } [ ] [[ ]] ; ;; & && | || < > >> << <<< >& # = * ** ? ~ , .. / - -- ! @ % :- \uFDD0 \uFDDC".split(
    " ",
  ),
  ..."if then else fi for in do done while case esac function x $x $@ $1 f() EOF .env {} + -c -e -r -i -I -name -exec".split(
    " ",
  ),
  ..."cd pushd popd set shift read local alias eval trap printf echo bash sudo env xargs parallel find fd git checkout show".split(
    " ",
  ),
  ..."rm cp mv rsync tar cat sed awk grep rg curl ssh python3 node perl open( system( mktemp dirname __proto__ constructor".split(
    " ",
  ),
  "\n",
];
const soup = fc
  .array(fc.tuple(fc.constantFrom(...SYNTAX), fc.constantFrom(" ", " ", "")), { maxLength: 40, size: "max" })
  .map((pieces) => pieces.flat().join(""));
const damaged = fc
  .tuple(wrapped, fc.nat(), fc.constantFrom(...SYNTAX))
  .map(([text, at, piece]) => text.slice(0, at % text.length) + piece + text.slice((at % text.length) + 1));

test("no command makes the analysis fail, or leaves an internal placeholder in an effect", async () => {
  await fc.assert(
    fc.asyncProperty(fc.oneof(soup, damaged, fc.string({ unit: "binary" })), async (command) => {
      const { effects, incomplete = "syntax error" } = await analyse(command);
      expect(incomplete).toMatch(/syntax error|partly known|could not be parsed|wildcard folders/);
      expect(JSON.stringify(effects)).not.toMatch(/[\uFDD0-\uFDEF]/);
    }),
  );
});

test("no input of a tool makes the analysis fail", async () => {
  const tool = fc.constantFrom("Read", "Edit", "Grep", "Artifact", "WebFetch", "mcp__a__edit_file", "Other");
  const field = fc.constantFrom("file_path", "path", "glob", "pattern", "edits", "url", "content");
  const input = fc.oneof(fc.jsonValue(), fc.dictionary(field, fc.oneof(soup, fc.jsonValue())));
  await fc.assert(
    fc.asyncProperty(fc.record({ tool, input }), async (call) => {
      expect((await effectsOf(call, workspace, files)).incomplete).toBeUndefined();
    }),
  );
});
