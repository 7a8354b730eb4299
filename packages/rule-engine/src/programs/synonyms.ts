const groups = (...lists: string[]) => lists.map((names) => names.split(" "));

/** The subcommands of each program that have several names, the usual one first. */
const ALIASES = new Map([
  ["npm", groups("install i add", "uninstall rm remove", "test t", "run run-script")],
  ["pnpm", groups("install i", "remove rm")],
  ["bun", groups("install i")],
  ["cargo", groups("test t", "build b", "check c", "run r", "doc d")],
]);
const UNUSUAL_NAMES = new Set([...ALIASES.values()].flat().flatMap((names) => names.slice(1)));
const SYNONYMS = new Map([
  ["docker-compose", "docker compose"],
  ["docker container", "docker"],
]);
/** Git also ships each subcommand as a program. */
const GIT_PROGRAM = /^git-(reset|clean|checkout|restore|push|branch|stash)$/;

const SHARED_COMMANDS =
  "add|audit|cache|config|create|dedupe|dlx|exec|help|i|import|info|init|install|licenses|link|list|login|logout|ls|outdated|pack|patch|publish|rebuild|remove|rm|run|unlink|up|upgrade|version|why";
/** The scripts that a package manager runs with or without `run`. Its own commands are not among them. */
const SHORT_SCRIPTS = new Map([
  ["npm", /^(?:test|start|stop|restart)$/],
  ["pnpm", new RegExp(`^(?!(?:${SHARED_COMMANDS}|deploy|env|fetch|prune|setup|store|update)$)`)],
  ["yarn", new RegExp(`^(?!(?:${SHARED_COMMANDS}|check|global|npm|set|tag|workspaces?)$)`)],
]);

const namesOf = (program: string, subcommand: string): string[] =>
  ALIASES.get(program)?.find((names) => names.includes(subcommand)) ?? [subcommand];

/** The same command in its usual spelling, so that a pattern for `npm install` also sees `npm i`. */
export function usualSpelling(name: string, argv: readonly string[], subcommand = ""): string[] | undefined {
  const words = argv.slice(1);
  const [usualName] = namesOf(name, subcommand);
  const usual = usualName === subcommand ? SYNONYMS.get(`${name} ${subcommand}`) : `${name} ${usualName}`;
  if (usual) return [...usual.split(" "), ...words.toSpliced(words.indexOf(subcommand), 1)];
  const program = SYNONYMS.get(name) ?? name.replace(GIT_PROGRAM, "git $1");
  return program === name ? undefined : [...program.split(" "), ...words];
}

/** Other operands that make a package manager do the same. */
export function equalOperands(program: string, operands: readonly string[]): string[][] {
  const [first] = operands;
  if (first === undefined || !(ALIASES.has(program) || SHORT_SCRIPTS.has(program))) return [];
  const rest = operands.slice(1);
  const names = namesOf(program, first);
  const [usual = first] = names;
  const renamed = names.map((name) => [name, ...rest]);
  const script = usual === "run" ? rest[0] : usual;
  if (script === undefined || !SHORT_SCRIPTS.get(program)?.test(script)) return renamed;
  return [...renamed, usual === "run" ? rest : ["run", usual, ...rest]];
}

/** Whether a call can match this word of a rule without containing it. */
export const mayBeAbsent = (word: string): boolean => word === "run" || UNUSUAL_NAMES.has(word);
