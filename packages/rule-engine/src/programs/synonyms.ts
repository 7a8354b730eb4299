/** Other spellings of a program, or of a program and its subcommand. */
const SYNONYMS = new Map([
  ["docker-compose", "docker compose"],
  ["docker container", "docker"],
  ["npm i", "npm install"],
  ["npm add", "npm install"],
  ["npm rm", "npm uninstall"],
  ["npm remove", "npm uninstall"],
  ["npm t", "npm test"],
  ["npm run-script", "npm run"],
  ["pnpm i", "pnpm install"],
  ["pnpm rm", "pnpm remove"],
  ["bun i", "bun install"],
]);
/** Git also ships each subcommand as a program. */
const GIT_PROGRAM = /^git-(reset|clean|checkout|restore|push|branch|stash)$/;

/** The same command in its usual spelling, so that a rule on `npm install` also sees `npm i`. */
export function usualSpelling(name: string, argv: readonly string[], subcommand = ""): string[] | undefined {
  const words = argv.slice(1);
  const usual = SYNONYMS.get(`${name} ${subcommand}`);
  if (usual) return [...usual.split(" "), ...words.toSpliced(words.indexOf(subcommand), 1)];
  const program = SYNONYMS.get(name) ?? name.replace(GIT_PROGRAM, "git $1");
  return program === name ? undefined : [...program.split(" "), ...words];
}
