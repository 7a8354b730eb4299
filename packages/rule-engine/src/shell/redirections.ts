import type { HereDoc, Redirection } from "unbash";
import { variants } from "../effects/choices.ts";
import { GAP, UNKNOWN } from "../effects/placeholders.ts";
import type { Shell, Stdin } from "../programs/shell.ts";
import { expandParts, expandText, expandWords } from "./words.ts";

/** Follows `run` with its input and output redirected, and gives what is left on standard output. */
export function redirected(
  redirects: readonly Redirection[],
  shell: Shell,
  stdin: Stdin,
  run: (stdin: Stdin) => string,
): string {
  if (redirects.length === 0) return run(stdin);
  const { recorder } = shell;
  const place = { cwd: shell.cwd, remote: shell.remote };
  const sinks: ((content: string) => void)[] = [];
  let input = stdin;

  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") input = everyVariant(hereDocument(redirect, shell), shell);
    else if (!redirect.target) continue;
    else if (redirect.type === "HereString") input = everyVariant(`${expandText(redirect.target, shell)}\n`, shell);
    else {
      const { operator, descriptor } = redirect;
      const targets = expandWords([redirect.target], shell).flat();
      const isStdout = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
      if (operator === "<&") input = shell.get(`&${targets[0]}`) ?? input;
      else if (operator.startsWith("<")) {
        input = targets.map((target) => recorder.open(target, place)).join("\n");
        if (descriptor?.type === "FileDescriptor") shell.set(`&${descriptor.value}`, input);
      } else {
        for (const word of targets) {
          const target = operator === ">&" && /^[\d-]+$/.test(word) ? "/dev/stderr" : word;
          const finish = recorder.startWrite(target, place, operator.endsWith(">>") ? { change: "append" } : {});
          if (isStdout) sinks.push(finish);
          else finish(UNKNOWN);
        }
      }
    }
  }

  const content = run(input);
  for (const finish of sinks) finish(content);
  return sinks.length > 0 ? "" : content;
}

function hereDocument({ body, delimiter, operator }: HereDoc, shell: Shell): string {
  let text = body.text;
  if (body.parts) text = expandParts(body.parts, shell, false);
  else if (!delimiter?.quoted) text = text.replace(/\\(?:([$`\\])|\n)/g, "$1");
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

function everyVariant(text: string, shell: Shell): string {
  return variants(text, shell.budget).join("").replaceAll(GAP, " ");
}
