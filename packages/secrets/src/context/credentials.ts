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

interface Place {
  name: string;
  /** The pattern is run only on a text that has one of these, in any letter case. */
  hints: string[];
  /** Its last group is the secret. */
  pattern: RegExp;
}

const place = (name: string, hints: string, pattern: RegExp | string, flags = ""): Place => ({
  name,
  hints: hints.split("|"),
  pattern: new RegExp(pattern, `g${typeof pattern === "string" ? flags : pattern.flags}`),
});

/** A flag of these commands whose value is a password. */
const option = (commands: string, flag: string, value = argument): Place =>
  place(commands, commands, String.raw`\b(?:${commands})[\w-]{0,12}${sameCommand}${flag}${value}`);

const databaseUser = String.raw`\b(?:postgres|mysql|mariadb|mongodb|redis|amqp|mssql|smtp|s?ftp)[\w+]{0,12}://[\w.-]{0,60}:`;
const authorization = String.raw`authorization\\?["'\]]{0,2}(?: ?[:=,]>? {0,4}\\?["'\x60]?| ["'])`;
const sqlPassword = String.raw`(?:with|encrypted|login|(?:user|role) \S{1,64}) password|set password for \S{1,100} =`;
const logsIn = String.raw`\bauth ?= ?|HTTP(?:Basic|Digest)Auth|[sS]etBasicAuth|(?:Network|Password)Credentials?|PlainAuth|\.login|\.auth`;
const userArgument = String.raw`(?:"", )?(?:["'][^"'\n]{0,100}["']|[\w.]{0,40}(?:[uU]ser|[eE]mail)\w{0,8})`;
const nextLiteral = String.raw`, ?["']([^"'\n]+)`;
const curlUser = "(?:-[a-zA-Z]{0,5}[uU] ?|--(?:proxy-)?user[ =])";

const PLACES: Place[] = [
  place(
    "password in a URL",
    "@",
    String.raw`${urlUser}(?:${slashedPassword}|([^\s"\x60<>/]{1,200}|[\w+/=]{1,100}))(?=@[\w[$\{%/-])`,
  ),
  // On the web, what starts like a port is one: `localhost:3000/@ada`.
  place("password that starts like a port", "@", String.raw`${databaseUser}(\d{1,5}[/?#][^\s"'\x60=]{1,100})(?=@\w)`),
  place("token as a URL's user", "@", /:\/\/((?=[a-z_-]{0,40}\d)[\w-]{20,200})(?=(?::x-oauth-basic|:)?@)/i),
  place("Go's MySQL address", "@tcp(|@unix(", /\b\w{1,40}:([^\s"'`:]{1,100})(?=@(?:tcp|unix)\()/),
  place("Oracle's JDBC address", "jdbc:oracle", /jdbc:oracle:\w+:\w+\/([^\s@]{1,100})(?=@)/),
  place("signed URL or request", "sig", /(?:[?&;]|, )(?:sig|signature|x-(?:amz|goog)-signature)=([\w%+/=-]{16,})/i),
  place(
    "Authorization header",
    "authorization",
    String.raw`${authorization}(?:basic|bearer|token|bot|apikey|negotiate|ntlm) ([\w.~+/=:-]{4,})`,
    "i",
  ),
  place(
    "Authorization header of another scheme",
    "authorization",
    String.raw`${authorization}[a-z][\w-]{1,30} ((?=[\w.~+/:-]{0,60}\d|[a-z]{20})[\w.~+/:-]{12,}={0,2})(?![\w.(=])`,
    "i",
  ),
  place("bearer token", "bearer", /\bBearer ((?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{12,})/),
  place(
    "private part of a JSON Web Key",
    '"d"|"p"|"q"|"k"|"dp"|"dq"|"qi"',
    /"(?:d|p|q|dp|dq|qi|k)": ?"((?=[\w-]{0,40}[G-Z])[\w-]{40,})/,
  ),
  place(
    "SQL statement",
    "identified|password",
    String.raw`\b(?:identified (?:with \w+ )?by|${sqlPassword}) '([^'\n]+)`,
    "i",
  ),
  place(
    "netrc or Redis setting",
    "pass|masterauth",
    /\b(?:login \S{1,100}\s{1,20}password|requirepass|masterauth) ((?=\S{0,40}\d)\S+|\S+$)/m,
  ),
  place("call with a user and a password", "auth|credential|.login", `(?:${logsIn})\\(${userArgument}${nextLiteral}`),
  place(
    "key of a JWT",
    "jwt.",
    String.raw`\bjwt\.(?:sign|verify|encode|decode)\((?:\{[^{}]{0,200}\}|[\w.]{1,60})${nextLiteral}`,
  ),
  place("key of an HMAC", "createhmac", String.raw`\bcreateHmac\(["']\w+["']${nextLiteral}`),
  place("JDBC connection", "getconnection", /\bgetConnection\([^,\n]{1,200}, ?[^,()\n]{1,100}, ?"([^"\n]+)/),
  place("PowerShell secure string", "securestring", /\bConvertTo-SecureString (?:-String )?["']([^"'\n]+)/),
  place("password on standard input", "echo", String.raw`\becho (?:-n )?${argument}(?=${readsPassword})`),
  place(
    "HTTPie",
    " -a |--auth",
    String.raw`\b(?:https?|xh) (?:[^\s;|&]{1,200} ){0,6}?(?:-a|--auth)[ =]${userAndPassword}`,
  ),
  place("Vault login", "vault login", /\bvault login (?:-\S{1,60} ){0,4}(?=[\w.-]{0,60}\d)(\w[\w.-]{7,})(?![\w.=-])/),
  place("command that stores a setting", "config", `${setsConfig}${argument}`, "i"),
  option("mysql|mariadb|7z", String.raw`-p(?!\d+:\d)`),
  option("sshpass|mongosh|mongodump|mongorestore|mongoexport|mongoimport", "-p ?"),
  option("docker login|podman login|az login|oc login|cf login|registry login", "-p ?"),
  option("htpasswd", String.raw`-\w*b\w* \S+ \S+ `),
  option("redis-cli", "-a "),
  option("sqlcmd|zip|unzip|mosquitto", "-P "),
  option("keytool|jarsigner", String.raw`-\w{0,12}pass `),
  option("rabbitmqctl", String.raw`(?:add_user|change_password) \S+ `),
  option("smbclient", String.raw`-U ?[^\s%]{1,100}%`),
  option("ldap", "-w "),
  option("openssl", "(?:-k |-pass(?:in|out|word)? pass:)"),
  option("gh secret set", "(?:-b|--body)[ =]"),
  option("curl", curlUser, userAndPassword),
  // Some services take their key as the user, and anything or nothing as the password.
  option("curl", curlUser, String.raw`\\?["']?((?=[\w-]{0,40}\d)[\w-]{20,200})(?![\w.@-])`),
];

const cookieHeader =
  /(?:cookie(?::|\\?["'][:,])|--cookie|\scurl -b) ?\\?["'`]?((?:[\w.-]{1,100}=[^\s;"'`\\]*(?:; ?)?){1,200})/gi;
const cookieValue = /(?<![\w.-])(?!(?:path|domain|expires|max-age|samesite)=)[\w.-]+=([^;]{6,})/gi;

/** Passwords that are known by their place: in a URL, a header, a command line or a statement. */
export function findCredentials(text: string): Span[] {
  const lower = text.toLowerCase();
  const spans = PLACES.filter(({ hints }) => hints.some((hint) => lower.includes(hint))).flatMap(({ pattern }) =>
    Array.from(text.matchAll(pattern), tailSpan),
  );
  for (const header of text.matchAll(cookieHeader)) {
    const [offset] = tailSpan(header);
    for (const cookie of (header[1] ?? "").matchAll(cookieValue)) {
      const [start, end] = tailSpan(cookie);
      spans.push([offset + start, offset + end]);
    }
  }
  return spans.filter((span) => !isPlaceholder(text.slice(...span)));
}
