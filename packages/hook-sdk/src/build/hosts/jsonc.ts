import { createScanner, type Node } from "jsonc-parser";

// jsonc-parser's own `modify` reformats the neighbours of a change, and removes the comments beside it.

/** Adds `value` as the last item of a list, or under `key` as the last member of an object. */
export function addLast(text: string, parent: Node, value: unknown, key?: string): string {
  const step = /^[ \t]+(?=["{])/m.exec(text)?.[0] ?? "  ";
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  let margin = "";
  for (let above = parent.parent; above; above = above.parent) if (above.type !== "property") margin += step;

  const last = parent.children?.at(-1);
  const start = last ? endOf(last) : parent.offset + 1;
  const end = start + text.slice(start, endOf(parent) - 1).trimEnd().length;
  // A list that ends with a comma goes on doing so.
  const [comma, trailing] = !last ? ["", eol + margin] : commaAfter(text, last) === undefined ? [",", ""] : ["", ","];
  const child = `\n${key === undefined ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const added = child.replaceAll("\n", eol + margin + step) + trailing;
  return text.slice(0, start) + comma + text.slice(start, end) + added + text.slice(last ? end : endOf(parent) - 1);
}

/** Removes an item or a member, with its comma and the white space before it. Comments around it stay. */
export function remove(text: string, node: Node): string {
  const previous = node.parent?.children?.findLast(({ offset }) => offset < node.offset);
  const after = commaAfter(text, node);
  const comma = after ?? (previous && commaAfter(text, previous));
  const cut = (from: string, at?: number) => (at === undefined ? from : from.slice(0, at) + from.slice(at + 1));
  const head = cut(text.slice(0, node.offset), after === undefined ? comma : undefined);
  const tail = cut(text.slice(endOf(node)), after && after - endOf(node));
  // What followed on the removed line must not end up inside a line comment.
  return (/^\r?\n/.test(tail) ? head.trimEnd() : head) + tail;
}

const endOf = (node: Node) => node.offset + node.length;

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}
