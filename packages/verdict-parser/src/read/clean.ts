// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours start with the escape character
const INVISIBLE = /\u001b\[[\d;?]{0,32}[a-z]|[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/gi;
const THINKING = /^[ \t]*<(think|thinking|thought|reasoning|scratchpad)>[\s\S]*?(?:<\/\1>|$(?![\s\S]))/gim;
const COMMENT = /^[ \t]*<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm;

/** Leaves what a reader of the reply would see, with one kind of line break. */
export const clean = (text: string): string =>
  text
    .replace(INVISIBLE, "")
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n")
    .replace(THINKING, "")
    .replace(COMMENT, "")
    // Some servers drop the opening tag of the model's thoughts.
    .replace(/^[\s\S]*?<\/think>(?=[ \t]*\n)/, "")
    .replace(/^<pre>(?:<code>)?$|^(?:<\/code>)?<\/pre>$/gim, "```")
    .replace(/(<\/(?:verdict|reason|summary|p|li|h\d|div)>)(?=[ \t]*[<\w])/gi, "$1\n");
