/** A short name for a text. It tells texts apart, and is no defence against someone who wants two to collide. */
export function digest(text: string): string {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (hash * 131 + text.charCodeAt(index)) % (2 ** 45 - 55);
  return hash.toString(36);
}
