import { closeSync, openSync, readSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { isSecretsFile } from "@reflexkit/secrets";
import { childrenOf, encodeNames } from "../names.ts";
import { statOf } from "../paths.ts";
import type { LostFile } from "./threat.ts";

const words = (text: string) => text.trim().split(/\s+/);

/** Folders that only a tool makes. */
const TOOL_FOLDERS = new Set(
  words(`node_modules bower_components jspm_packages __pycache__ __pypackages__ site-packages htmlcov CMakeFiles
    DerivedData Pods storybook-static playwright-report test-results elm-stuff dist-newstyle _build _site
    .venv .tox .nox .eggs .hypothesis .ipynb_checkpoints .next .nuxt .output .svelte-kit .astro .angular .docusaurus
    .turbo .nx .vite .expo .nyc_output .pnpm-store .dart_tool .build .cxx .stack-work .terraform .serverless .aws-sam`),
);
const TOOL_FOLDER_NAME = /^[._].*cache$|^(?:zig-(?:cache|out)|cmake-build-.+)$|\.(?:egg-info|dist-info|dSYM)$/;
/** Where package managers and the system keep what they can fetch again. */
const CACHE_PATH =
  /\/(?:Library\/Caches|\.npm|\.m2\/repository|\.gradle\/(?!gradle\.properties|init)[^/]+|go\/pkg|\.cargo\/(?:registry|git)|\.nuget\/packages|\.bun\/install|pnpm\/store|\.yarn\/(?:berry\/)?cache|var\/cache|var\/lib\/apt\/lists)$/;
/** A tool puts one of these into a folder of its own, whatever the folder is called. */
const MARKERS = ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt", "conda-meta"];

/** Names that builds use, and that people use too. */
const BUILD_FOLDER = /^(?:(?:.+-)?dist|build|out|target|coverage|obj)$/i;
/** These count as well once git ignores them. */
const IGNORED_FOLDER =
  /^\.?(?:bin|lib|es|esm|cjs|pkg|gen|_*generated_*|vendor|deps|te?mp|logs?|caches?|debug|release|gradle|(?:dist|build|out|target)[-_.].+)$/i;
const MANIFEST =
  /^(?:package\.json|Cargo\.toml|go\.mod|pyproject\.toml|setup\.py|pom\.xml|build\.(?:gradle(?:\.kts)?|sbt|zig)|Makefile|CMakeLists\.txt|meson\.build|pubspec\.yaml|.+\.(?:cs|fs|xcode)proj)$/;

/** What compilers, test runs and the desktop leave behind. */
const BYPRODUCT =
  /\.(?:py[co]|o|class|tsbuildinfo|pid|aux|gc(?:da|no)|profraw)$|^(?:\.DS_Store|Thumbs\.db|\.coverage(?:\..+)?|\..+cache)$/;
const MINOR = /\.(?:log|tmp|orig|rej)$|^nohup\.out$/;
const IGNORED_BYPRODUCT =
  /\.(?:map|d\.ts|min\.\w+|(?:g|gen|generated|freezed|pb)\.\w+|a|so|dylib|dll|exe|wasm|jar|whl|tgz|vsix|lock)$|-lock\.\w+$/;
/** The first bytes of a program for Linux and for macOS. */
const EXECUTABLE = ["\x7fELF", "\xcf\xfa\xed\xfe"];

const DATABASE_NAME = /\.(?:db3?|sqlite3?|duckdb|rdb|mdb|accdb|realm|kdbx|dump|sql\.(?:gz|xz|zst|bz2))(?:-wal)?$/i;

export function hasToolName(path: string): boolean {
  const name = basename(path);
  return TOOL_FOLDERS.has(name) || TOOL_FOLDER_NAME.test(name) || CACHE_PATH.test(path.replaceAll(sep, "/"));
}

/** Whether a package manager or another tool fills this folder, so that all of it can be made again. */
export const isToolFolder = (path: string): boolean =>
  hasToolName(path) ||
  // A virtual environment or a build can also be made in the root of a project.
  (MARKERS.some((marker) => statOf(join(path, marker))) && !childrenOf(path).some(({ name }) => isProjectFile(name)));

const isProjectFile = (name: string) => name === ".git" || (name !== "Makefile" && MANIFEST.test(name));

export const hasOutputName = (name: string): boolean => BUILD_FOLDER.test(name) || IGNORED_FOLDER.test(name);

/** Whether a folder is a build's even though git does not ignore it. */
export const isBesideManifest = (path: string): boolean =>
  BUILD_FOLDER.test(basename(path)) && childrenOf(dirname(path)).some(({ name }) => MANIFEST.test(name));

export function isByproduct({ path, state, stats }: LostFile): boolean {
  const name = basename(path);
  if (state !== "ignored") return state !== "changed" && BYPRODUCT.test(name);
  const isProgram = () => stats.isFile() && (stats.mode & 0o100) > 0 && EXECUTABLE.includes(startOf(path, 4));
  return BYPRODUCT.test(name) || IGNORED_BYPRODUCT.test(name) || MINOR.test(name) || isProgram();
}

export const isMinor = ({ path, state }: LostFile): boolean => state !== "changed" && MINOR.test(basename(path));

/** Tells by the name, and for a file that the command names, also by the first bytes. */
export function contentOf(path: string, isNamed: boolean): LostFile["content"] {
  if (isSecretsFile(path)) return "secrets";
  return DATABASE_NAME.test(path) || (isNamed && startOf(path, 15) === "SQLite format 3") ? "database" : undefined;
}

function startOf(path: string, length: number): string {
  const bytes = Buffer.alloc(length);
  const file = openSync(encodeNames(path), "r");
  try {
    return bytes.toString("latin1", 0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}
