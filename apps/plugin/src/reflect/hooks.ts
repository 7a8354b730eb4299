import { openState } from "@reflexkit/guard";
import { createHooks, type HookContext, type Hooks, isUserPrompt, keepGoing, rawOutput } from "@reflexkit/hook-sdk";
import { openProject, type Project } from "@reflexkit/project";
import { afterInterrupt, afterPrompt, NO_TURN } from "./request.ts";
import { recordForDebugging } from "./session-data.ts";
import { asksToReflect } from "./trigger.ts";

export interface ReflectNeeds {
  /** Each may give a paragraph on what another feature saw in this turn. */
  evidence: ((project: Project, sessionId: string, since: number) => Promise<string | undefined>)[];
}

export function reflectHooks({ evidence }: ReflectNeeds): Hooks {
  const name = "reflect";
  return createHooks()
    .on("UserPromptSubmit", { name }, async (input, context) => {
      if (isUserPrompt(input)) {
        const { settings } = await openProject(context);
        const prompt = {
          id: input.prompt_id,
          asks: asksToReflect(input.prompt, settings.reflect.word),
          at: Date.now(),
        };
        await turnOf(input, context).update((turn) => afterPrompt(turn, prompt));
      }
      return debugOutput(input, context);
    })
    .on("Interrupt", { name }, async (input, context) => {
      await turnOf(input, context).update((turn) => afterInterrupt(turn, input.prompt_id));
    })
    .on("Stop", { name }, async (input, context) => {
      const state = turnOf(input, context);
      const turn = await state.get();
      // While review holds the turn, the work is not finished yet.
      if (!turn.request || context.earlier.decision === "keepGoing") return debugOutput(input, context);
      // Cleared first: a request that cannot be cleared must not fire, or it would fire for ever.
      await state.set({ ...turn, request: undefined });
      const project = await openProject(context);
      // A feature reports its own faults, and the reflection goes ahead without it.
      const seen = await Promise.all(
        evidence.map((ask) => ask(project, input.session_id, turn.startedAt).catch(() => undefined)),
      );
      const instruction = `The user asked for a reflection. Run /${project.settings.reflect.skill} with the Skill tool now, once.`;
      return [keepGoing([instruction, ...seen].filter(Boolean).join("\n\n")), await debugOutput(input, context)];
    });
}

const turnOf = ({ session_id }: { session_id: string }, context: HookContext) =>
  openState(context).session(session_id).value("reflect", { initial: NO_TURN });

const debugOutput = async (input: { session_id: string; hook_event_name: string }, context: HookContext) =>
  context.env.DEBUG === "true" &&
  rawOutput({ sessionData: await recordForDebugging(input, await openProject(context)) });
