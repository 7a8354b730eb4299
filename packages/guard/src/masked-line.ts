import { type KnownSecrets, maskSecrets } from "@reflexkit/secrets";
import { oneLine } from "./text.ts";

const MAX_MASKED = 20_000;

/** A call as it may be kept or shown. It is masked before the final cut, which could leave half a secret. */
export const maskedLine = (text: string, known?: KnownSecrets): string =>
  oneLine(maskSecrets(text.slice(0, MAX_MASKED), { known }), 300);
