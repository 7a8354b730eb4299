import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { styleText } from "node:util";
import { scriptedCodex } from "@reflexkit/codex-client/testing";
import { createSandbox, type ModelRequest, type Step, startClaude } from "@reflexkit/hook-sdk/testing";
import { files, review, scenes, unsaved } from "./story.ts";

const WIDTH = 96;
const MOST_LINES = 8;
const COLOURS = { You: "bold", Claude: "cyan", "Claude reads": "dim", Codex: "magenta", "You saw": "yellow" } as const;

const plugin = process.env.REFLEX_PLUGIN_DIR ?? join(import.meta.dirname, "..");
const sandbox = createSandbox(files);
sandbox.write(unsaved);
const codex = await scriptedCodex({
  script(request) {
    const reply = review(request);
    const { verdict, summary } = JSON.parse(reply);
    say("Codex", `${verdict}. ${summary}`);
    return reply;
  },
});

let remaining: Step[] = [];
const claude = await startClaude({
  sandbox,
  plugins: [plugin, join(plugin, "../mod")],
  env: { ...codex.env, HOME: sandbox.home },
  script: (request) => narrate(request, remaining.shift()),
});

console.log("This is the real Claude Code and the real Codex, with the reflex plugin loaded.");
console.log("Both models are scripted on loopback: no key or account is used, and nothing leaves this machine.");
let prompt: string | undefined;
try {
  for (const [index, scene] of scenes(sandbox.cwd).entries()) {
    console.log(`\n${styleText("bold", `${index + 1}. ${scene.title}`)}`);
    say("You", scene.prompt);
    [prompt, remaining] = [scene.prompt, [...scene.steps]];
    const { shown } = await claude.send(prompt);
    for (const [line] of shown.matchAll(/reflex: .*/g)) say("You saw", line);
    if (remaining.length > 0) throw new Error("The turn ended early, so the plugin did not do its part.");
    if (scene.command) {
      say("You", `! reflexkit ${scene.command.join(" ")}`);
      const options = { cwd: sandbox.cwd, env: sandbox.env(), encoding: "utf8" } as const;
      say("You saw", execFileSync(process.execPath, [join(plugin, "bin/reflexkit"), ...scene.command], options));
    }
  }
} finally {
  await claude.close();
  await codex.close();
}

/** Prints what the host really sent the model, and then the model's scripted step. */
function narrate({ told, results }: ModelRequest, step: Step | undefined): Step | undefined {
  if (prompt === undefined) say("Claude reads", results[0]?.text ?? told);
  prompt = undefined;
  if (typeof step === "string") say("Claude", step);
  else if (step && "tool" in step) say("Claude", `${step.tool}(${Object.values(step.input).join(", ").trim()})`);
  return step;
}

function say(speaker: keyof typeof COLOURS, text: string): void {
  const lines = text
    .replaceAll(`${sandbox.cwd}/`, "")
    .replace(/<\/?system-reminder>|<total_tokens>.*|^\w+(?::\w+)? hook (?:error|additional context): /gm, "")
    .match(new RegExp(`\\S.{0,${WIDTH - 18}}(?=\\s|$)|\\S+`, "g"));
  for (const [index, line] of (lines ?? []).slice(0, MOST_LINES).entries()) {
    console.log(`   ${styleText(COLOURS[speaker], (index === 0 ? speaker : "").padEnd(13))} ${line}`);
  }
}
