// Most of what a hook adds to Node's start is V8 compiling each function on its first call. Node's own compile cache
// leaves those out, so code is run as a script instead, whose compiled form can be saved after it has run.
import { createHash } from "node:crypto";

export const hashOf = (code: string): string => createHash("sha256").update(code).digest("hex").slice(0, 20);

/** A script that evaluates to an async function. Its first line is the hash by which a cache is known to be for it. */
export function toScript(code: string, parameters: string): string {
  const source = `(async (${parameters}) => { "use strict"; ${code}\n})`;
  return `//${hashOf(source)}\n${source}`;
}

/**
 * Evaluates such a script with the cache of this name. It runs in the bundle, to which it is copied as text, so it
 * can use nothing around it. A cache that cannot be used only costs time.
 */
export function loadScript(source: string, name: string): unknown {
  const { CLAUDE_PLUGIN_DATA, XDG_CACHE_HOME, HOME, LOCALAPPDATA, NODE_DISABLE_COMPILE_CACHE } = process.env;
  const base = CLAUDE_PLUGIN_DATA || XDG_CACHE_HOME || LOCALAPPDATA || (HOME && `${HOME}/.cache`);
  // A relative folder would lie in the project, and a clone must not be able to supply compiled code.
  const usable = base && /^(\/|\w:[\\/])/.test(base) && !NODE_DISABLE_COMPILE_CACHE && process.getBuiltinModule;
  if (!usable) return new Function(`return (${source})`)();

  const fs = process.getBuiltinModule("node:fs");
  const folder = `${base}/${CLAUDE_PLUGIN_DATA ? "compile-cache" : "reflexkit"}`;
  const path = `${folder}/${name}-${process.versions.modules}`;
  const hash = source.slice(0, source.indexOf("\n"));
  let cachedData: Buffer | undefined;
  try {
    // V8 would run damaged bytes unchecked. Comparing two copies is far quicker than a checksum.
    const stored = fs.readFileSync(path);
    const half = stored.subarray(0, stored.length / 2);
    const isWhole = half.equals(stored.subarray(half.length)) && half.toString("latin1", 0, hash.length) === hash;
    if (isWhole) cachedData = half.subarray(hash.length);
  } catch {}
  const script = new (process.getBuiltinModule("node:vm").Script)(source, { cachedData, filename: name });

  // Other events call other functions. Looking for new ones takes milliseconds, so only some runs do.
  const known = script.cachedDataRejected === false ? (cachedData?.length ?? 0) : 0;
  if ((known === 0 || Math.random() < 1 / 8) && !process.argv.includes("--describe")) {
    process.once("exit", () => {
      // One name, so that killed processes leave no pile. What two writers mix fails the comparison above.
      const draft = `${path}.draft`;
      try {
        const compiled = script.createCachedData();
        if (compiled.length < known * 1.01) return;
        fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
        fs.writeFileSync(draft, Buffer.concat([Buffer.from(hash), compiled, Buffer.from(hash), compiled]), {
          mode: 0o600,
        });
        fs.renameSync(draft, path);
      } catch {
        if (fs.existsSync(draft)) fs.rmSync(draft, { force: true });
      }
    });
  }
  return script.runInThisContext();
}
