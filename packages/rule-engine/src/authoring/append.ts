import { applyEdits, createScanner, format, type Node } from "jsonc-parser";
import { childOf, itemsOf, parseDocument } from "../settings/document.ts";
import { formatProblem } from "../settings/problem.ts";
import { hasOnlyRules } from "../settings/read-settings.ts";

/**
 * A settings file's text with one more rule, or a list of them. Everything that was there stays as it was written.
 * Throws a `SyntaxError` when either text is not JSON; `draftPolicy` says whether the rule is valid.
 */
export function appendRule(fileText: string | undefined, ruleText: string): string {
  const draft = rootOf("rule", ruleText);
  const given = draft && (hasOnlyRules(draft) ? draft : childOf(draft, "rules"));
  if (!given) throw new SyntaxError("There is no rule to add.");
  return itemsOf(given)
    .map((rule) => textOf(rule, ruleText))
    .reduce(appendOne, fileText ?? "");
}

function appendOne(text: string, rule: string): string {
  const layout = { eol: /\r\n/.test(text) ? "\r\n" : "\n", step: /^[ \t]+(?=["{])/m.exec(text)?.[0] ?? "  " };
  const root = rootOf("settings", text);
  if (!root) return appendOne(`${text}${/[^\n\uFEFF]$/.test(text) ? layout.eol : ""}{}${layout.eol}`, rule);
  if (!root.children) throw new SyntaxError("The file contains neither settings nor rules.");

  const rules = hasOnlyRules(root) ? root : childOf(root, "rules");
  if (!rules) return appendOne(addChild(text, root, '"rules": []', layout), rule);
  if (rules.type === "array") return addChild(text, rules, layOut(rule, layout), layout);

  // A single rule becomes the first of a list.
  const margin = marginAt(text, rules.offset);
  const only = textOf(rules, text).replaceAll("\n", `\n${layout.step}`);
  const list = rules.type === "null" ? "[]" : `[${layout.eol}${margin}${layout.step}${only}${layout.eol}${margin}]`;
  return appendOne(text.slice(0, rules.offset) + list + text.slice(rules.offset + rules.length), rule);
}

interface Layout {
  readonly eol: string;
  readonly step: string;
}

/** Adds a last child on lines of its own, after any comments. jsonc-parser's `modify` would reformat its neighbour. */
function addChild(text: string, parent: Node, child: string, { eol, step }: Layout): string {
  const last = parent.children?.at(-1);
  const lastEnd = last ? last.offset + last.length : parent.offset + 1;
  const close = parent.offset + parent.length - 1;
  const between = text.slice(lastEnd, close);
  const scanner = createScanner(between, true);
  scanner.scan();
  const hasTrailingComma = between[scanner.getTokenOffset()] === ",";

  const outer = marginAt(text, parent.offset);
  const startsLine = last && text.slice(parent.offset, last.offset).includes("\n");
  const margin = startsLine ? marginAt(text, last.offset) : outer + step;
  const comments = between.trimEnd();
  const gap = between.slice(comments.length);
  return [
    text.slice(0, lastEnd),
    last && !hasTrailingComma ? "," : "",
    comments,
    `\n${child}`.replaceAll("\n", eol + margin),
    hasTrailingComma ? "," : "",
    gap.includes("\n") ? gap : eol + outer,
    text.slice(close),
  ].join("");
}

/** One key a line, with each list kept on its line. */
function layOut(rule: string, { step }: Layout): string {
  const plain = rule.replace(/\r\n?/g, "\n");
  const root = rootOf("rule", plain);
  const starts = (root?.children ?? []).map((property) => property.offset).concat(plain.length - 1);
  const breaks = plain.includes("\n") ? [] : starts.map((offset) => ({ offset, length: 0, content: "\n" }));
  const broken = applyEdits(plain, breaks);
  const options = { keepLines: true, insertSpaces: !step.includes("\t"), tabSize: step.length, eol: "\n" };
  return applyEdits(broken, format(broken, undefined, options));
}

function rootOf(name: string, text: string): Node | undefined {
  const document = parseDocument(name, text);
  if ("cause" in document) throw new SyntaxError(formatProblem({ ...document, off: "nothing" }));
  return document.root;
}

const textOf = (node: Node, text: string) => text.slice(node.offset, node.offset + node.length);

const marginAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
