import * as fc from "fast-check";
import { expect, test } from "vitest";
import { maskSecrets } from "../../src/privacy/mask.ts";
import { excerptTranscript, type TranscriptEntry } from "../../src/privacy/transcript.ts";
import { ordinary, secrets, tokens } from "./samples.ts";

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
const ordinaryLines = fc.array(fc.constantFrom(...ordinary), { maxLength: 4 });

test("masking keeps every line break, and masking again changes nothing", async () => {
  await fc.assert(
    fc.property(text, (input) => {
      const masked = maskSecrets(input);
      expect(masked.match(/[\r\n]/g)).toEqual(input.match(/[\r\n]/g));
      expect(maskSecrets(masked)).toBe(masked);
    }),
  );
});

test("a secret among ordinary lines is all that is masked, also in a diff", async () => {
  const sample = fc.constantFrom(...samples.filter((line) => !line.startsWith("+")));
  await fc.assert(
    fc.property(
      ordinaryLines,
      sample,
      ordinaryLines,
      fc.constantFrom("", "+", "-", " "),
      (above, line, below, sign) => {
        const marked = [...above, line, ...below].join("\n").replace(/(?<=^|\n)/g, sign);
        expect(maskSecrets(unmarked(marked))).toBe(marked.replace(/«[^»]*»/g, "[masked]"));
      },
    ),
  );
});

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
