import type { Process } from "./process.ts";

/** Programs that change no file, apart from the writes that their entries record and the commands that they run. */
const READ_ONLY = new Set(
  `: [ . alias break builtin cd command continue declare eval exit export false local mapfile popd pushd read readarray
  readonly return set shift sleep source test trap true type typeset unset wait env nice time timeout xargs sh bash pwsh powershell zsh
  dash echo printf pwd whoami which realpath readlink dirname basename printenv ls du df tree cat tac head tail less bat
  sort uniq cut tr nl od hexdump strings fold column paste join comm diff cmp wc file stat base64 md5sum shasum sha1sum
  sha256sum jq grep egrep fgrep rg ag fd date id uname hostname seq expr nproc ps pgrep lsof uptime free`.split(/\s+/),
);
const GIT_READERS =
  /^(?:status|log|diff|show|blame|grep|shortlog|describe|rev-parse|rev-list|merge-base|ls-files|ls-tree|cat-file|check-ignore|for-each-ref|show-ref|branch|remote|reflog)$/;
/** How each of these programs is told to write or to start another one. */
const WRITES = new Map([
  ["find", /(?:^| )-f(?:print|ls)/],
  ["sed", /\b[gip]*[wWe](?:\s|$)|(?:^| )-f/],
  ["awk", /print[^;}]*[>|]|getline|(?:^| )-f/],
]);

/** Programs whose entries record each file that they change, and git's commands that leave the checkout alone. */
const MODELLED =
  /^(?:rm|rmdir|unlink|cp|mv|ln|mkdir|mktemp|touch|chmod|tee|truncate|patch|apply_patch|curl|git (?:add|commit|push|fetch|tag|config))$/;

/** Whether a run that may write has all its writes recorded. */
export const isModelled = ({ name, args }: Process): boolean =>
  args.program.writes === "recorded" || MODELLED.test(name === "git" ? `git ${args.operands[0]}` : name);

/** Whether a run is sure to change no file beyond its recorded effects. */
export function isReadOnly({ name, argv, args }: Process): boolean {
  if (args.program.writes === "nothing") return true;
  // A script of the project's own may have the name of a familiar program.
  if (/^(?!\/(?:usr\/)?bin\/).*\//.test(argv[0] ?? "") || args.has("--output", "--pre")) return false;
  if (name === "git") return GIT_READERS.test(args.operands[0] ?? "");
  if (name === "uniq" || name === "tree") return args.rest.length < 2;
  return READ_ONLY.has(name) || WRITES.get(name)?.test(argv.slice(1).join(" ")) === false;
}
