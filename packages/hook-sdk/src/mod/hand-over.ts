import type { Files } from "../context.ts";

/** One hook event of one tool call. */
export interface Occasion {
  hook_event_name: string;
  tool_use_id: string;
}

export interface HandOver {
  /**
   * Leaves the answer for this occasion's command hook, which prints it instead of starting Node. A private one goes
   * through a file if one can be written, since the tool inherits the variable.
   */
  leave(input: Occasion, stdout: string, isPrivate?: boolean): Promise<void>;
  /** Takes an answer back once its command hook has run, or never will. */
  withdraw(input: Occasion): Promise<void>;
  /** Takes the standing answer back, so that a call with no answer of its own goes to Node. */
  spellOut(): Promise<void>;
}

interface Options {
  /** The host's process id. A `claude` that it starts inherits the variable, and must not take these answers. */
  pid: string;
  /** For answers that are kept out of the environment. */
  folder: string;
  files: Files;
  /** Sets the variable that the script of `build/mod-script.ts` reads. */
  publish(value: string): Promise<void>;
  /** The id of a process that ends with the mod. Nothing, if some call in flight may not have been judged. */
  sentinel(): number | undefined;
}

interface Waiting {
  input: Occasion;
  answer: string;
  /** Measured when first needed, which under a standing answer is never. */
  length?: number;
}

/** A process cannot start with too large an environment, so the variable stays far below every system's limit. */
const MAX_VARIABLE_LENGTH = 8000;
/** The shell reads a line byte by byte. Past this length it is quicker to start `cat`. */
const LONG_INPUT = 2500;

/**
 * Keeps one line for each call in flight: `<pid> <event> <id field>`, a tab, and the answer or `@<its file>`.
 * Setting the variable costs more than judging. So while every answer is empty, `<pid> PreToolUse <sentinel>` stands
 * for them all, and stays from call to call.
 */
export function createHandOver({ pid, folder, files, publish, sentinel }: Options): HandOver {
  const waiting = new Map<string, Waiting>();
  const keyOf = (input: Occasion) =>
    `${pid} ${input.hook_event_name} "tool_use_id":${JSON.stringify(input.tool_use_id)}`;
  const spelledOut = () => {
    const isLong = [...waiting.values()].some(hasLongInput);
    return [isLong ? "long" : "short", ...[...waiting].map(([key, { answer }]) => `${key}\t${answer}`)].join("\n");
  };
  const standing = () => {
    const isQuiet = [...waiting.values()].every(
      ({ input, answer }) => !answer && input.hook_event_name === "PreToolUse",
    );
    const sentinelPid = isQuiet ? sentinel() : undefined;
    return sentinelPid === undefined ? undefined : `${pid} PreToolUse ${sentinelPid}`;
  };

  let last: { value: string; published: Promise<void> } | undefined;
  const show = (value: string) => {
    if (last?.value !== value) last = { value, published: publish(value) };
    return last.published.catch((error: unknown) => {
      last = undefined;
      throw error;
    });
  };

  const encode = async (answer: string, isPrivate: boolean) => {
    const fits = spelledOut().length + answer.length <= MAX_VARIABLE_LENGTH;
    if (fits && !isPrivate) return answer;
    const path = `${folder}/answer-${crypto.randomUUID()}.json`;
    return files.write(path, answer).then(
      () => `@${path}`,
      (error) => (fits ? answer : Promise.reject(error)),
    );
  };

  return {
    async leave(input, stdout, isPrivate = false) {
      const answer = stdout.trim() && (await encode(stdout.trim(), isPrivate));
      waiting.set(keyOf(input), { input, answer });
      await show(standing() ?? spelledOut()).catch((error: unknown) => {
        waiting.delete(keyOf(input));
        throw error;
      });
    },
    async withdraw(input) {
      const { answer } = waiting.get(keyOf(input)) ?? {};
      waiting.delete(keyOf(input));
      // An empty answer can wait for the next call to overwrite it. Text must go before a later tool inherits it.
      if (answer) await show(spelledOut());
      if (answer?.startsWith("@")) await files.remove(answer.slice(1));
    },
    spellOut: () => show(spelledOut()),
  };
}

function hasLongInput(call: Waiting): boolean {
  call.length ??= JSON.stringify(call.input).length;
  return call.length > LONG_INPUT;
}
