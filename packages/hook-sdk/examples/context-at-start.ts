import { spawnSync } from "node:child_process";
import { addContext, createHooks } from "@reflexkit/hook-sdk";

/** Tells Claude what was stashed, at the start and again whenever its context has been emptied. */
export default createHooks().on("SessionStart", { matcher: ["startup", "clear", "compact"] }, ({ cwd }) => {
  const stashes = spawnSync("git", ["stash", "list", "-5"], { cwd, encoding: "utf8" }).stdout.trim();
  return stashes ? addContext(`Unfinished work in git stash:\n${stashes}`) : undefined;
});
