import { type Span, tailSpan } from "../span.ts";
import { isPlaceholder } from "../values.ts";

const argument = String.raw`(?:\\?"([^"\n]*[^"\n\\])|'([^'\n]+)|([^\s"'\x60\\;|&<>-][^\s"'\x60\\;|&<>]*))`;
const sameCommand = String.raw`\b(?:[^\n;|&]|\\\r?\n){0,300}?(?:[ \t]|\\\r?\n)`;
const userAndPassword = String.raw`\\?(?:["']?([\w-]{16,200})(?=:["'\s])|"[^\s:"]*:([^"\n\\]+)|'[^\s:']*:([^'\n]+)|[^\s:]*:(?!//)([^\s"'\x60\\]+))`;
const readsPassword = String.raw`["']? ?\| ?(?:sudo -S|chpasswd|[^\n|]{0,200}--password-stdin)`;
const setsConfig = String.raw`\b(?:git config|config(?:ure)? set) (?:--\w{1,20} ){0,3}[\w./:-]{0,100}(?:token|password|secret|(?:api|access)[_-]?key) `;
const urlUser = String.raw`(?<!file|webpack|docker):\\?/\\?/(?!git@)[^\s:/"'\x60([]{0,100}:(?!(?:\d{1,5}|\$\w{0,40}PORT|%d|port)[/?#])`;
// A password may hold `@` and `/`, so it runs to the last `@`, at the risk of taking a host and path with it.
const slashedPassword = String.raw`((?:(?!://)[^\s"'\x60<>\\]){1,200})(?<!/)`;

/** A pattern whose last group is the secret. It is compiled and run only on a text that holds one of its hints. */
type Place = [hints: string[], pattern: RegExp];

const option = (commands: string[], flag: string, value = argument): Place => [
  commands,
  new RegExp(String.raw`\b(?:${commands.join("|")})[\w-]{0,12}${sameCommand}${flag}${value}`, "g"),
];

const places: Place[] = [
  [
    ["@"],
    new RegExp(String.raw`${urlUser}(?:${slashedPassword}|([^\s"\x60<>/]{1,200}|[\w+/=]{1,100}))(?=@[\w[$\{%/-])`, "g"),
  ],
  // On the web, what starts like a port is one: `localhost:3000/@ada`.
  [
    ["@"],
    /\b(?:postgres|mysql|mariadb|mongodb|redis|amqp|mssql|smtp|s?ftp)[\w+]{0,12}:\/\/[\w.-]{0,60}:(\d{1,5}[/?#][^\s"'`=]{1,100})(?=@\w)/g,
  ],
  [["@"], /:\/\/((?=[a-z_-]{0,40}\d)[\w-]{20,200})(?=(?::x-oauth-basic|:)?@)/gi],
  [["@"], /\b\w{1,40}:([^\s"'`:]{1,100})(?=@(?:tcp|unix)\()|jdbc:oracle:\w+:\w+\/([^\s@]{1,100})(?=@)/g],
  [["sig"], /[?&;](?:sig|signature|x-(?:amz|goog)-signature)=([\w%+/=-]{16,})/gi],
  [
    ["authorization"],
    /authorization\\?["'\]]{0,2} ?[:=,]>? {0,4}\\?["'`]?(?:basic|bearer|token|bot|apikey|negotiate|ntlm) ([\w.~+/=:-]{4,})/gi,
  ],
  [["bearer"], /\bBearer ((?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{12,})/g],
  [['"d"', '"p"', '"q"', '"k"', '"dp"', '"dq"', '"qi"'], /"(?:d|p|q|dp|dq|qi|k)": ?"((?=[\w-]{0,40}[G-Z])[\w-]{40,})/g],
  [
    ["identified", "password"],
    /\b(?:identified (?:with \w+ )?by|(?:with|encrypted|login|(?:user|role) \S{1,64}) password|set password for \S{1,100} =) '([^'\n]+)/gi,
  ],
  [["pass", "masterauth"], /\b(?:login \S{1,100}\s{1,20}password|requirepass|masterauth) ((?=\S{0,40}\d)\S+|\S+$)/gm],
  [
    ["auth", "credential", ".login"],
    /(?:\bauth ?= ?|HTTP(?:Basic|Digest)Auth|[sS]etBasicAuth|(?:Network|Password)Credentials?|PlainAuth|\.login|\.auth)\((?:"", )?(?:["'][^"'\n]{0,100}["']|[\w.]{0,40}(?:[uU]ser|[eE]mail)\w{0,8}), ?["']([^"'\n]+)/g,
  ],
  [
    ["jwt.", "createhmac"],
    /\b(?:jwt\.(?:sign|verify|encode|decode)\((?:\{[^{}]{0,200}\}|[\w.]{1,60})|createHmac\(["']\w+["']), ?["']([^"'\n]+)/g,
  ],
  [["getconnection"], /\bgetConnection\([^,\n]{1,200}, ?[^,()\n]{1,100}, ?"([^"\n]+)/g],
  [["securestring"], /\bConvertTo-SecureString (?:-String )?["']([^"'\n]+)/g],
  [["echo"], new RegExp(String.raw`\becho (?:-n )?${argument}(?=${readsPassword})`, "g")],
  [
    [" -a ", "--auth"],
    new RegExp(String.raw`\b(?:https?|xh) (?:[^\s;|&]{1,200} ){0,6}?(?:-a|--auth)[ =]${userAndPassword}`, "g"),
  ],
  [["vault login"], /\bvault login (?:-\S{1,60} ){0,4}(?=[\w.-]{0,60}\d)(\w[\w.-]{7,})(?![\w.=-])/g],
  [["config"], new RegExp(`${setsConfig}${argument}`, "gi")],
  option(["mysql", "mariadb", "7z"], String.raw`-p(?!\d+:\d)`),
  option(
    [
      "sshpass",
      "mongosh",
      "mongodump",
      "mongorestore",
      "mongoexport",
      "mongoimport",
      "docker login",
      "podman login",
      "az login",
      "oc login",
      "cf login",
      "registry login",
    ],
    "-p ?",
  ),
  option(["htpasswd"], String.raw`-\w*b\w* \S+ \S+ `),
  option(["redis-cli"], "-a "),
  option(["sqlcmd", "zip", "unzip", "mosquitto"], "-P "),
  option(["keytool", "jarsigner"], String.raw`-\w{0,12}pass `),
  option(["rabbitmqctl"], String.raw`(?:add_user|change_password) \S+ `),
  option(["smbclient"], String.raw`-U ?[^\s%]{1,100}%`),
  option(["ldap"], "-w "),
  option(["openssl"], "(?:-k |-pass(?:in|out|word)? pass:)"),
  option(["gh secret set"], "(?:-b|--body)[ =]"),
  option(["curl"], "(?:-[a-zA-Z]{0,5}[uU] ?|--(?:proxy-)?user[ =])", userAndPassword),
];

const cookieHeader =
  /(?:cookie(?::|\\?["'][:,])|--cookie|\scurl -b) ?\\?["'`]?((?:[\w.-]{1,100}=[^\s;"'`\\]*(?:; ?)?){1,200})/gi;
const cookieValue = /(?<![\w.-])(?!(?:path|domain|expires|max-age|samesite)=)[\w.-]+=([^;]{6,})/gi;

/** Passwords that are known by their place: in a URL, a header, a command line or a statement. */
export function findCredentials(text: string): Span[] {
  const lower = text.toLowerCase();
  const spans = places
    .filter(([hints]) => hints.some((hint) => lower.includes(hint)))
    .flatMap(([, pattern]) => Array.from(text.matchAll(pattern), tailSpan));
  for (const header of text.matchAll(cookieHeader)) {
    const [offset] = tailSpan(header);
    for (const cookie of (header[1] ?? "").matchAll(cookieValue)) {
      const [start, end] = tailSpan(cookie);
      spans.push([offset + start, offset + end]);
    }
  }
  return spans.filter((span) => !isPlaceholder(text.slice(...span)));
}
