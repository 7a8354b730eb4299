import type { Engine } from "./engine.ts";

/** The host only lets a mod set a variable that its source spells out, so the build puts the name here. */
declare const REFLEXKIT_ANSWERS_VARIABLE: string;

/** Sets the variable in which the command hooks look for answers. */
export async function publish($: Engine, value: string): Promise<void> {
  const { deny } = await $.env.set(REFLEXKIT_ANSWERS_VARIABLE, value);
  if (deny !== undefined) throw new Error(`The hooks' answers cannot be handed over: ${deny}`);
}
