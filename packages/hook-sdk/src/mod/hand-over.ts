import type { Files } from "../context.ts";

/** One hook event of one tool call. */
export interface Occasion {
  hook_event_name: string;
  tool_use_id: string;
}

export interface HandOver {
  /** Leaves the answer for this occasion's command hook, which prints it instead of starting Node. */
  leave(input: Occasion, stdout: string): Promise<void>;
  /** Takes an answer back once its command hook has run, or never will. */
  withdraw(input: Occasion): Promise<void>;
}

interface Options {
  /** The host's process id. A `claude` that it starts inherits the variable, and must not take these answers. */
  pid: string;
  /** For answers that do not fit into the environment. */
  folder: string;
  files: Files;
  /** Sets the variable that the script of `build/mod-script.ts` reads. */
  publish(value: string): Promise<unknown>;
}

/** A process cannot start with too large an environment, so the variable stays far below every system's limit. */
const MAX_VARIABLE_LENGTH = 8000;
/** The shell reads a line byte by byte. Past this length it is quicker to start `cat`. */
const LONG_INPUT = 2500;

/** Keeps one line for each call in flight: `<pid> <event> <id field>`, a tab, and the answer or `@<its file>`. */
export function createHandOver({ pid, folder, files, publish }: Options): HandOver {
  const waiting = new Map<string, { answer: string; isLong: boolean }>();
  const keyOf = (input: Occasion) =>
    `${pid} ${input.hook_event_name} "tool_use_id":${JSON.stringify(input.tool_use_id)}`;
  const variable = () => {
    const lines = [...waiting].map(([key, { answer }]) => `${key}\t${answer}`);
    return [[...waiting.values()].some(({ isLong }) => isLong) ? "long" : "short", ...lines].join("\n");
  };

  return {
    async leave(input, stdout) {
      let answer = stdout.trim();
      if (answer && variable().length + answer.length > MAX_VARIABLE_LENGTH) {
        const path = `${folder}/answer-${crypto.randomUUID()}.json`;
        await files.write(path, answer);
        answer = `@${path}`;
      }
      waiting.set(keyOf(input), { answer, isLong: JSON.stringify(input).length > LONG_INPUT });
      await publish(variable());
    },
    async withdraw(input) {
      const { answer } = waiting.get(keyOf(input)) ?? {};
      waiting.delete(keyOf(input));
      // An empty answer can wait for the next call to overwrite it. Text must go before the tool inherits it.
      if (answer) await publish(variable());
      if (answer?.startsWith("@")) await files.remove(answer.slice(1));
    },
  };
}
