import { type Span, tailSpan } from "./span.ts";
import { isPlaceholder } from "./values.ts";

const argument = String.raw`(?:\\?"([^"\n]*[^"\n\\])|'([^'\n]+)|([^\s"'\x60\\;|&<>-][^\s"'\x60\\;|&<>]*))`;
const sameCommand = String.raw`\b(?:[^\n;|&]|\\\r?\n){0,300}?\s`;
const flag = (commands: string, option: string) =>
  new RegExp(String.raw`\b(?:${commands})${sameCommand}${option}${argument}`, "g");

// In each pattern the last group that matched is the secret.
const places = [
  /:\\?\/\\?\/[^\s:/"'`(]{0,100}:(?!\d{1,5}[/?#])([^\s"`<>/]{1,200}|[\w+/=]{1,100})(?=@[\w[${%/-])/g,
  /:\/\/((?=[a-z_-]{0,40}\d)[\w-]{20,200})(?=(?::x-oauth-basic|:)?@)/gi,
  /\b\w{1,40}:([^\s"'`:]{1,100})(?=@(?:tcp|unix)\()|jdbc:oracle:\w+:\w+\/([^\s@]{1,100})(?=@)/g,
  /[?&;](?:sig|signature|x-(?:amz|goog)-signature)=([\w%+/=-]{16,})/gi,
  /authorization\\?["'\]]{0,2} ?[:=,]>? {0,4}\\?["'`]?(?:basic|bearer|token|bot|apikey|negotiate|ntlm) ([\w.~+/=:-]{4,})/gi,
  /\bBearer ((?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{12,})/g,
  /"(?:d|p|q|dp|dq|qi|k)": ?"((?=[\w-]{0,40}[G-Z])[\w-]{40,})/g,
  /\b(?:identified (?:with \w+ )?by|(?:with|encrypted|login|(?:user|role) \S{1,64}) password) '([^'\n]+)/gi,
  /\b(?:login \S{1,100}\s{1,20}password|requirepass|masterauth) ((?=\S{0,40}\d)\S+|\S+$)/gm,
  /\b(?:auth ?= ?|HTTP(?:Basic|Digest)Auth|[sS]etBasicAuth|NetworkCredential|\.login|\.auth)\(["'][^"'\n]{0,100}["'], ?["']([^"'\n]+)/g,
  /\b(?:jwt\.(?:sign|verify|encode|decode)\((?:\{[^{}]{0,200}\}|[\w.]{1,60})|createHmac\(["']\w+["']), ?["']([^"'\n]+)/g,
  flag("mysql\\w*|mariadb[\\w-]*|7za?", "-p"),
  flag("sshpass|mongo\\w*|(?:docker|podman|az|oc|cf|registry) login", "-p ?"),
  flag("htpasswd", String.raw`-\w*b\w* \S+ \S+ `),
  /\bConvertTo-SecureString (?:-String )?["']([^"'\n]+)/g,
  flag("redis-cli", "-a "),
  flag("sqlcmd|zip|unzip|mosquitto_[ps]ub", "-P "),
  flag("ldap(?:search|add|modify)", "-w "),
  flag("openssl", "(?:-k |-pass(?:in|out|word)? pass:)"),
  flag("gh secret set", "(?:-b|--body)[ =]"),
  new RegExp(
    String.raw`\b(?:curl|https?)${sameCommand}(?:-[a-zA-Z]{0,5}[uUa] ?|--(?:proxy-)?user[ =])\\?(?:"[^\s:"]*:([^"\n\\]+)|'[^\s:']*:([^'\n]+)|[^\s:]*:(?!//)([^\s"'\x60\\]+))`,
    "g",
  ),
  new RegExp(
    String.raw`\becho (?:-n )?${argument}(?=["']? ?\| ?(?:sudo -S|chpasswd|[^\n|]{0,200}--password-stdin))`,
    "g",
  ),
];

const cookieHeader = /(?:cookie\\?["']?[:,]|--cookie|\scurl -b) ?\\?["'`]?((?:[\w.-]{1,100}=[^\s;"'`\\]*(?:; ?)?)+)/gi;
const cookieValue = /(?<![\w.-])(?!(?:path|domain|expires|max-age|samesite)=)[\w.-]+=([^;]{6,})/gi;

/** Passwords that are known by their place: in a URL, a header, a command line or a statement. */
export function findCredentials(text: string): Span[] {
  const spans = places.flatMap((place) => Array.from(text.matchAll(place), tailSpan));
  for (const header of text.matchAll(cookieHeader)) {
    const [offset] = tailSpan(header);
    for (const cookie of (header[1] ?? "").matchAll(cookieValue)) {
      const [start, end] = tailSpan(cookie);
      spans.push([offset + start, offset + end]);
    }
  }
  return spans.filter((span) => !isPlaceholder(text.slice(...span)));
}
