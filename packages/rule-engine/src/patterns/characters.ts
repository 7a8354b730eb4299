/** Whether one code point belongs to a set. */
export type CharacterTest = (code: number) => boolean;

export const anyCharacter: CharacterTest = () => true;

export const between =
  (low: number, high: number): CharacterTest =>
  (code) =>
    code >= low && code <= high;

export const not =
  (test: CharacterTest): CharacterTest =>
  (code) =>
    !test(code);

/** Keeps each answer, so that a long set or a change of case is worked out once for each character. */
export function remembered(test: CharacterTest): CharacterTest {
  const answers: boolean[] = [];
  return (code) => {
    answers[code] ??= test(code);
    return answers[code];
  };
}

export const ignoringCase = (test: CharacterTest): CharacterTest =>
  remembered((code) => {
    const character = String.fromCodePoint(code);
    return [character, character.toLowerCase(), character.toUpperCase()].some(
      (form) => form.length === character.length && test(form.codePointAt(0) ?? code),
    );
  });

/** `\d`, `\s` or `\w` as Python reads it: in every script, unless the pattern asks for ASCII. */
export function category(letter: "d" | "s" | "w", asciiOnly: boolean): CharacterTest {
  const ascii = ASCII[letter];
  // Building a Unicode class takes a millisecond, and most text never needs one.
  let unicode: RegExp | undefined;
  return (code) => {
    if (code < 128) return ascii(code) || (letter === "s" && !asciiOnly && code >= 28 && code <= 31);
    unicode ??= new RegExp(UNICODE[letter], "u");
    return !asciiOnly && unicode.test(String.fromCodePoint(code));
  };
}

const isDigit = between(48, 57);
const isLowerCase = between(97, 122);

const ASCII = {
  d: isDigit,
  s: (code: number) => code === 32 || (code >= 9 && code <= 13),
  w: (code: number) => code === 95 || isDigit(code) || isLowerCase(code | 32),
};

const UNICODE = { d: "\\p{Nd}", s: "\\p{White_Space}", w: "[\\p{L}\\p{N}]" };
