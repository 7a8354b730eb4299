import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { type ModelRequest, type Step, startClaude } from "@reflexkit/hook-sdk/testing";
import { median } from "../../../bench/measure.ts";
import { type Setup, toOptions } from "./setups.ts";

export interface SteppedHost {
  /** Over a few calls, the median milliseconds from the model's answer to its next request. */
  time(tool: "Read" | "Bash"): Promise<number>;
  close(): Promise<unknown>;
}

const BATCH = 100;
/** Calls in a row, after one that wakes the host and is not counted. */
const BURST = 7;

/** A Claude Code whose scripted model waits until it is told to make a call. */
export async function openHost(setup: Setup): Promise<SteppedHost> {
  const options = toOptions(setup);
  const { sandbox } = options;
  const model = new EventEmitter();
  const main = async (request: ModelRequest): Promise<Step> => {
    model.emit("request", request);
    return (await once(model, "step"))[0];
  };
  const session = await startClaude({ ...options, script: { main } });
  const nextRequest = async (cause: () => void): Promise<ModelRequest> => {
    const request = once(model, "request");
    cause();
    return (await request)[0];
  };
  const step = (answer: Step) => nextRequest(() => model.emit("step", answer));

  let made = 0;
  const call = (tool: "Read" | "Bash") => {
    const file = `src/file-${made++}.ts`;
    sandbox.write({ [file]: "export {};\n" });
    const input = tool === "Read" ? { file_path: join(sandbox.cwd, file) } : { command: `cat ${file} | wc -l` };
    return { tool, input };
  };

  let last = await nextRequest(() => session.post("go"));
  if (setup.earlierCalls) {
    while (made < setup.earlierCalls) await step(Array.from({ length: BATCH }, () => call("Read")));
    // Sending so long a conversation would drown the hook's share. The session and its state stay.
    model.emit("step", "done");
    await session.nextTurn();
    await session.send("/compact");
    last = await nextRequest(() => session.post("go on"));
  }

  return {
    async time(tool) {
      const times: number[] = [];
      while (times.length <= BURST) {
        const before = last;
        last = await step(call(tool));
        if (last.results.some(({ isError }) => isError)) throw new Error(`A timed call failed: ${last.told}`);
        times.push(last.at - (before.answeredAt ?? Number.NaN));
      }
      return median(times.slice(1));
    },
    close() {
      model.emit("step", "done");
      return session.close();
    },
  };
}
