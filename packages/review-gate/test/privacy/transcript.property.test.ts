import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ordinary, secrets, tokens } from "../../../secrets/test/samples.ts";
import { excerptTranscript, type TranscriptEntry } from "../../src/privacy/transcript.ts";

const samples = Object.values(secrets).flat();
const unmarked = (sample: string) => sample.replace(/[«»]/g, "");
const piece = fc.oneof(
  fc.constantFrom(...samples.map(unmarked), ...ordinary, ...Object.values(tokens)),
  fc.constantFrom(
    ..."password TOKEN key --secret :// @ = : \" ' ` \\ \\n [masked] ( ) | + -".split(" "),
    " ",
    "\n",
    "\r\n",
  ),
  fc.string({ unit: "binary", maxLength: 6 }),
);
const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(""));

test("an excerpt fits its budget and never holds a withheld value", async () => {
  const value = fc.stringMatching(/^Zq[A-Za-z0-9]{6,20}$/);
  const layout = fc.constantFrom("NAME=§", "  7\tname: '§'", '{"a":"§"}', "§", "a,§,b", "<a>§</a>");
  const around = fc.array(fc.tuple(text, text), { maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(value, layout, around, fc.nat(3000), async (secret, form, pairs, maxChars) => {
      const entries: TranscriptEntry[] = [
        { kind: "tool", name: "Read", input: {}, result: form.replace("§", secret) },
        ...pairs.flatMap(([before, after]): TranscriptEntry[] => [
          { kind: "assistant", text: `${before} ${secret} ${after}` },
          { kind: "tool", name: "Bash", input: { command: `${after}\n${secret}` }, result: `"${secret}"${before}` },
        ]),
      ];
      const excerpt = await excerptTranscript(entries, { maxChars, isWithheld: ({ name }) => name === "Read" });
      expect(excerpt.length).toBeLessThanOrEqual(maxChars);
      expect(excerpt).not.toContain(secret.slice(0, 6));
    }),
  );
});
