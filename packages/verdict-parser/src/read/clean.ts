// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal colours start with the escape character
const invisible = /\u001b\[[\d;?]{0,32}[a-z]|[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/gi;
const thinking = /^[ \t]*<(think|thinking|thought|reasoning|scratchpad)>[\s\S]*?(?:<\/\1>|$(?![\s\S]))/gim;
const comment = /^[ \t]*<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm;
const inlineJson = /^`{1,3}(?:json)? ?(\{.*\}) ?`{1,3}$/gm;
const preformatted = /^<pre>(?:<code>)?$|^(?:<\/code>)?<\/pre>$/gim;
const tableRow = /(?:\n[ \t]*)?<tr>\s*<t[dh]>/gi;
const cellEnd = /<\/t[dh]>\s*(?:<t[dh]>|<\/tr>)/gi;

/** Leaves what a reader of the reply would see, with one kind of line break. */
export function clean(text: string): string {
  const visible = text
    .replace(invisible, "")
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n")
    .replace(thinking, "")
    .replace(comment, "")
    .replace(inlineJson, "$1")
    .replace(preformatted, "```")
    .replace(tableRow, "\n|")
    .replace(cellEnd, "|");
  // Some servers drop the opening tag of the model's thoughts.
  return visible
    .replace(/^[\s\S]*?<\/think>(?=[ \t]*\n)/, "")
    .replace(/(<\/(?:verdict|reason|summary|p|li|h\d|div)>)(?=[ \t]*[<\w])/gi, "$1\n");
}
