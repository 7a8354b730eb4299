import { maskedLine } from "@reflexkit/guard/node";
import type { ToolEntry } from "@reflexkit/hook-sdk/transcript";
import { type Command, wholeNumber } from "../command.ts";
import { time } from "../format.ts";
import { dim, table } from "../output.ts";
import { keepNewest, pastEntries } from "../transcripts.ts";

const CORRECTS =
  /^\W*(?:no|nope|stop|wait|undo|wrong)\b|\b(?:don['’]?t|do not|never|always|instead|i (?:told|said)|why did you)\b/i;
const REFUSED_WITH_WORDS = /^The user doesn't want to proceed.*?the user said:\s*(.+)/s;
/** A longer prompt is a new task, whatever words it contains. */
const MAX_CORRECTION_LENGTH = 500;

export const corrections: Command = {
  name: "corrections",
  summary: "List what you said to correct Claude in this project, as material for rules",
  options: { last: { value: "N", help: "Corrections to show (20)" } },
  async run({ policy }, call) {
    const most = wholeNumber(call, "last", 20);
    const found: { at: string; said: string; after: string }[] = [];
    let latest: { call: ToolEntry; transcript: string } | undefined;
    for await (const { entry, transcript, isCopy } of pastEntries(policy.workspace)) {
      if (entry.kind === "tool") latest = { call: entry, transcript };
      const said =
        entry.kind === "tool"
          ? entry.isError && REFUSED_WITH_WORDS.exec(entry.result ?? "")?.[1]
          : entry.kind === "user" &&
            entry.text.length <= MAX_CORRECTION_LENGTH &&
            CORRECTS.test(entry.text) &&
            entry.text;
      if (!said || isCopy || latest?.transcript !== transcript) continue;
      const { name, input } = latest.call;
      const after = `${name} ${input.command ?? input.file_path ?? ""}`;
      keepNewest(found, most, entry.timestamp ?? "", () => ({ said: maskedLine(said), after: maskedLine(after) }));
    }
    const rows = found.flatMap(({ at, said, after }) => [
      [dim(at && time(at)), said],
      ["", dim(`after ${after}`)],
    ]);
    return { data: { corrections: found }, lines: rows.length > 0 ? table(rows, "") : ["No corrections found."] };
  },
};
