import type { Engine, Installation, Next, RegisterEvent } from "./engine.ts";
import { setup } from "./setup.ts";

/** The host wants the owner of a state value as a literal, which the build puts here. */
declare const REFLEXKIT_MOD_NAME: string;

/** The main plugin, or null if it kept its command hooks. */
let mainPlugin: Installation | null | undefined;

/** Removes the main plugin's command hooks for the events that the mod answers, as that plugin loads. */
export async function takeOver($: Engine, event: RegisterEvent, next: Next<RegisterEvent, unknown>): Promise<unknown> {
  const { name, root, provenance, provides } = event;
  const [manifest, { runtimes }] = await Promise.all([
    $.fs.read(`${$.plugin.root}/.claude-plugin/plugin.json`),
    $.session.machine(),
  ]);
  const others = provides.hooks.filter(({ command }) => !command?.includes(setup.marker));
  const isPaired = others.length < provides.hooks.length && event.version === JSON.parse(manifest).version;
  await remember($, isPaired ? { root, provenance } : null);

  if (!isPaired) {
    const update = `claude plugin update ${provenance.replace(name, $.plugin.name)}`;
    $.ui.log(
      `${name} and ${$.plugin.name} are different versions, so ${name} starts Node for each tool call, which is slower. ` +
        `Update both: \`claude plugin update ${provenance}\` and \`${update}\`.`,
    );
    return next(event);
  }
  // Without Node the host would show an error for each of its hooks at every event. One that fails closed must do so.
  const needsNode = ({ command = "" }) => command.startsWith("node ") && !command.includes("--fail-closed");
  const hooks = runtimes.includes("node") ? others : others.filter((hook) => !needsNode(hook));
  if (hooks.length < others.length) {
    $.ui.log(`${name}: Node is not on the PATH, so only the checks of tool calls run. Install Node 20 or later.`);
  }
  return next({ ...event, provides: { ...provides, hooks } });
}

/**
 * When a mod hangs, the host replaces all mods with fresh copies. The hooks stay removed, but `plugin.register` is not
 * raised again, so a fresh copy learns of it from the session's state.
 */
async function remember($: Engine, main: Installation | null): Promise<void> {
  await $.state.set({ plugin: REFLEXKIT_MOD_NAME, key: "mainPlugin" }, main);
  mainPlugin = main;
}

/** The main plugin, if it is on and the mod has taken over from it. */
export async function findMainPlugin($: Engine): Promise<Installation | undefined> {
  const [{ value: stored }, { value: plugins }] = await Promise.all([
    $.state.get({ plugin: REFLEXKIT_MOD_NAME, key: "mainPlugin" }),
    $.state.get({ plugin: "engine", key: "plugins" }),
  ]);
  // /clear and /resume start a session whose state is empty.
  if (stored !== undefined) mainPlugin = stored;
  else if (mainPlugin) await remember($, mainPlugin);
  const isOn = plugins?.some(({ name, state }) => name === setup.name && state !== "disabled") ?? true;
  return mainPlugin && isOn ? mainPlugin : undefined;
}
