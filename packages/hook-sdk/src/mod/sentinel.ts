import type { Engine } from "./engine.ts";

/** The calls in flight that the mod has not judged. */
export const unjudged = new Set<string>();

let child: { token: string; pid?: number } | undefined;

/** The process that vouches for a standing answer. There is none while a call needs Node. */
export const sentinelPid = (): number | undefined => (unjudged.size === 0 ? child?.pid : undefined);

/**
 * Keeps an idle shell open. The host ends it when the mod is unloaded, for whatever reason, and so a command hook can
 * tell a standing answer from a stale one. Without it, as on Windows, each answer is handed over by itself.
 */
export async function keepSentinel($: Engine): Promise<void> {
  try {
    // A mod that is seated there may take calls past this one.
    if (Object(await $.settings.read({ key: "prependPlugins" })).length > 0) return;
    child = await $.process.open({ argv: ["/bin/sh", "-c", "read -r nothing"] });
    await $.process.read({ token: child.token });
  } catch (error) {
    $.ui.log(`No sentinel, so each answer is handed over by itself: ${error}`, { to: "debug" });
  }
  child = undefined;
}

export async function endSentinel($: Engine): Promise<void> {
  if (child) await $.process.close({ token: child.token });
}
