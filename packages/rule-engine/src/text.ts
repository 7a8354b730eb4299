/** 64 bits as 16 hex digits. It tells texts apart, and is not cryptographic. */
export function hash(text: string): string {
  let [first, second] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    first = Math.imul(first ^ text.charCodeAt(at), 0x01000193);
    second = Math.imul((second ^ (second >>> 15)) + first, 0x85ebca6b);
  }
  return [first, second].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

export const escapeRegex = (text: string): string => text.replace(/[\\.^$*+?{}[\]()|]/g, "\\$&");
