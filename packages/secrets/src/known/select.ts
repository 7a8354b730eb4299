import { describesSomethingElse, suspicionOf } from "../names.ts";
import { fromBase64, isLocation, isPlaceholder, isRandom, isSample, isWords } from "../values.ts";
import { parseJson, type Setting } from "./settings.ts";

/** Shorter values would be found everywhere, and protect little. */
const MIN_LENGTH = 6;

/** What tutorials and container images set by default. Everybody knows these, and they occur in ordinary output. */
const DEFAULT =
  /^(?:postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|redis|rabbitmq|elastic|minio(?:admin)?|docker|localhost|admin|root|guest|user|p[a@]ssw[o0]rd|secret|default|dev(?:elopment)?|production|disabled|enabled|required|change[_-]?(?:me|it|this))\d{0,4}$/i;
const FIXTURE = /(?:^|[_-])(?:test(?:ing)?|dummy|fake|mock|example|sample)(?:[_-]|\d*$)/i;
const PATH = /^(?:[~.]{0,2}|[A-Za-z]:)[/\\]/;

/** Secrets that are a part of a longer value. The last group is the secret. */
const PARTS = {
  password: /:\/\/[^\s:/@]{0,200}:(\S{1,500})@|^\w+:(\S{1,500})@(?:tcp|unix)\(/g,
  user: /:\/\/([\w-]{20,})@/g,
  parameter: /[?&;] ?\w{0,40}(?:password|pwd|secret|token|key|sig)=([^\s&;]+)/gi,
  path: /^https?:\/\/[^\s?]*\/((?=[\w-]*\d)[\w-]{20,})\/?$/g,
  credentials: /^(?:Bearer|Basic|Token) (\S+)$/g,
};

/**
 * The settings that are secrets, by their names and values. In a secrets file, a random value is one under any name
 * that does not say otherwise. In the environment, where commits and ids abound, the name must suggest it.
 */
export function selectSecrets(settings: Setting[], place: "file" | "environment"): Setting[] {
  const all = settings.flatMap((setting) => parseJson(setting.value) ?? setting);
  const whole = new Set(all.filter((setting) => isSecret(setting, place)));
  // A password that is also the name of the user or the database is on show anyway.
  const shown = new Set(
    all.filter((setting) => !suspicionOf(setting.name) && isWords(setting.value)).map(({ value }) => value),
  );
  return [...whole, ...[...whole].flatMap(decoded), ...all.flatMap(partsOf)].filter(
    ({ value }) => value.length >= MIN_LENGTH && !shown.has(value) && !isCommonplace(value),
  );
}

function isSecret({ name, value }: Setting, place: "file" | "environment"): boolean {
  if (value.includes("-----BEGIN")) return false;
  if (/^\w+:\/\//.test(value) || isLocation(value) || (PATH.test(value) && !isRandom(value))) return false;
  const suspicion = suspicionOf(name);
  if (suspicion === "sure" || /(?:^|_)(?:PASS|PW)$/.test(name)) return true;
  if (suspicion === "likely" || suspicion === "qualified")
    return /\p{L}/u.test(value) && (/\d/.test(value) || value.length >= 16);
  if (suspicion === "possible") return value.length >= 12 && !/\s/.test(value) && !isWords(value);
  return place === "file" && !describesSomethingElse(name) && /[A-Za-z\d]{16}/.test(value) && isRandom(value);
}

const isCommonplace = (value: string): boolean =>
  DEFAULT.test(value) || isWholePlaceholder(value) || isSample(value) || (FIXTURE.test(value) && isWords(value));

/** A generated password may have `${` in it, but does not close it as well. */
const isWholePlaceholder = (value: string): boolean =>
  isPlaceholder(value) && (!/[{(]|<%/.test(value) || /[\w ][})>]+$|\$\{\w+\}/.test(value));

function partsOf({ name, value }: Setting): Setting[] {
  return Object.entries(PARTS).flatMap(([part, pattern]) =>
    Array.from(value.matchAll(pattern), (match) => match.findLast(Boolean) ?? "")
      .filter((secret) => !value.includes(`//${secret}:`) && (part !== "path" || isRandom(secret)))
      .flatMap((secret) => [secret, secret.replace(/%([2-7][\dA-F])/gi, unescapeByte)])
      .map((secret) => ({ name: `${name}.${part}`, value: secret })),
  );
}

const unescapeByte = (_: string, code: string) => String.fromCharCode(Number.parseInt(code, 16));

/** Kubernetes, Docker and npm keep a secret, or `user:secret`, in base64. */
function decoded({ name, value }: Setting): Setting[] {
  const text = fromBase64(value)?.trimEnd() ?? "";
  return /^[ -~]{8,}$/.test(text) ? [{ name, value: text.replace(/^[\w.@-]*:(?!\/\/)/, "") }] : [];
}
