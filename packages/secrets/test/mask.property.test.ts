import * as fc from "fast-check";
import { expect, test } from "vitest";
import { maskSecrets } from "../src/index.ts";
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
