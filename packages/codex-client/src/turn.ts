import type { TurnOutcome } from "./call.ts";
import { advance, type CodexEvent, NEW_TURN, readEvent, type Turn } from "./events.ts";
import { classify, classifyExit, hopeless } from "./failures.ts";
import { type Exit, type Launch, spawnProgram } from "./process.ts";
import { rejected, type Switch, toArgs } from "./switches.ts";
import { serversOff } from "./tools-off.ts";

export interface TurnPlan {
  launch: Launch;
  prompt: string;
  flags: Switch[];
  settings: Switch[];
  /** The MCP servers that are known without asking Codex. */
  servers: string[];
  /** The entry of the one MCP server that stays on. */
  relay?: string;
  onEvent: (event: CodexEvent) => void;
}

/** Runs the turn, and again without each optional switch that Codex rejects. That costs no model call. */
export async function takeTurn(plan: TurnPlan): Promise<TurnOutcome> {
  const { turn, exit } = await attempt(plan);
  if (turn.state === "completed") return { text: turn.text ?? "", usage: turn.usage };
  if (turn.state === "failed") return classify(turn.message);
  const lastError = turn.errors.at(-1);
  if (lastError) return classify(lastError);

  const refused = rejected([...plan.flags, ...plan.settings], exit.stderr);
  if (refused.length === 0) return classifyExit(exit);
  const needed = refused.find((each) => !each.optional);
  if (needed) return { kind: "too-old", message: `This Codex lacks ${needed.name}, which a private turn needs.` };

  const names = refused.map(({ name }) => name);
  plan.onEvent({ type: "warning", message: `This Codex lacks ${names.join(", ")}; running without.` });
  const accepted = ({ name }: Switch) => !names.includes(name);
  return takeTurn({ ...plan, flags: plan.flags.filter(accepted), settings: plan.settings.filter(accepted) });
}

async function attempt({ launch, prompt, flags, settings, servers, relay, onEvent }: TurnPlan) {
  let turn: Turn = NEW_TURN;
  const noServers = await serversOff(launch, settings, servers, relay);
  if (!("args" in noServers)) return { turn, exit: noServers };

  const giveUp = new AbortController();
  const exit: Exit = await spawnProgram(
    { ...launch, signal: AbortSignal.any([launch.signal, giveUp.signal]) },
    ["exec", ...toArgs([...flags, ...settings, noServers]), "-"],
    {
      input: prompt,
      onLine(line) {
        const event = readEvent(line);
        if (!event) return;
        turn = advance(turn, event);
        onEvent(event);
        if (turn.state === "running" && hopeless(turn.errors)) giveUp.abort();
      },
    },
  );
  return { turn: turn as Turn, exit };
}
