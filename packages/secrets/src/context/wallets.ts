import type { Span } from "../span.ts";

/** A key of Ethereum in hexadecimal, or of Solana or Bitcoin in base58. Hashes and addresses look the same. */
const KEY = /["'`(]((?:0x)?[a-fA-F\d]{64}|[1-9A-HJ-NP-Za-km-z]{86,88}|[5KL][1-9A-HJ-NP-Za-km-z]{50,51})(?=["'`)])/g;
/** The twelve to twenty-four short words from which a wallet's keys are derived. */
const PHRASE = /["'`]((?:[a-z]{3,8} ){11,23}[a-z]{3,8})(?=["'`])/g;
/** A key as the list of its 32 or 64 bytes, as Solana writes it. */
const BYTES = /\[((?:\s{0,20}\d{1,3},){31,63}\s{0,20}\d{1,3})(?=,?\s{0,20}\])/g;
const USED_AS_KEY =
  /wallet|account|signer|signing_?key|sign_?(?:transaction|message)|priv|secret|keypair|from_?(?:key|wif)|credentials|ecdsa|mnemonic|from_?phrase|\bvm\.(?:addr|sign|\w*broadcast)/i;
const USED_AS_HASH =
  /(?:hash|digest|sha\d*|root|slot|topics?|salt|id|signature|address|public_?key|(?:for|get)_?transaction|receipt)\W{1,8}$/i;
const LOOK_BACK = 300;

/** Wallet keys that are passed to a call, or listed, with no name of their own. */
export const findWalletKeys = (text: string): Span[] =>
  [KEY, PHRASE, BYTES]
    .flatMap((form) => [...text.matchAll(form)])
    .flatMap(({ 1: key = "", index }): Span[] => {
      const statement =
        text
          .slice(Math.max(0, index - LOOK_BACK), text[index] === "(" ? index + 1 : index)
          .split(/[;)\]}]\s*\n/)
          .at(-1) ?? "";
      const isKey =
        /[([,]$|(?:wallet|signer) ?=$/i.test(statement.replace(/[\s+-]+$/, "")) && USED_AS_KEY.test(statement);
      return isKey && !USED_AS_HASH.test(statement) ? [[index + 1, index + 1 + key.length]] : [];
    });
