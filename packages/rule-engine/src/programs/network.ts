import type { Change } from "../effects/effect.ts";
import { derivedFrom, isLiteral, UNKNOWN, wholeFilesIn } from "../effects/placeholders.ts";
import type { Access } from "../effects/recorder.ts";
import { basename } from "../paths/path.ts";
import type { Process } from "./process.ts";
import type { Programs } from "./program.ts";
import { wrapper } from "./wrappers.ts";

/** Programs that talk to other machines. A file whose content they send counts as read. */
export const NETWORK: Programs = {
  curl: {
    options:
      "d|data|data-binary|data-ascii|data-urlencode|json= data-raw= F|form= T|upload-file= o|output= O|remote-name url= X|request= H|header= u|user= A|user-agent= e|referer= b|cookie= c|cookie-jar= D|dump-header= w|write-out= m|max-time= x|proxy= K|config= E|cert= key= cacert= netrc-file= r|range= C= retry= retry-delay= retry-max-time= max-redirs= limit-rate= connect-timeout= resolve= unix-socket= proto= k|insecure L|location s|silent f|fail",
    act(proc) {
      const { args } = proc;
      const bodies = [...args.all("-d"), ...args.all("-F")];
      const attached = bodies.flatMap((body) => /^(?:[\w-]*=?)[@<]([^;]+)/.exec(body)?.[1] ?? []);
      send(proc, [...attached, ...args.all("-T")]);
      sendText(proc, [...bodies, ...args.all("--data-raw"), ...args.rest]);
      const urls = [...addresses(proc), ...args.all("--url")];
      return download(proc, urls, args.has("-O") ? urls.map(basename) : args.all("-o"));
    },
  },
  wget: {
    options:
      "O|output-document= o|output-file= P|directory-prefix|chdir= post-file|body-file= post-data|body-data= header= U|user-agent= t|tries= T|timeout= i|input-file=",
    act(proc) {
      const { args } = proc;
      send(proc, args.all("--post-file"));
      sendText(proc, [...args.all("--post-data"), ...args.rest]);
      return download(
        proc,
        addresses(proc),
        args.has("-O") ? args.all("-O") : addresses(proc).map(basename),
        args.has("-O") ? undefined : "create",
      );
    },
  },
  "http https xh": {
    options: "a|auth= o|output=",
    act(proc) {
      const [url = "", ...items] = proc.args.rest.filter((word) => !/^[A-Z]+$/.test(word));
      send(proc, ["-", ...items.flatMap((item) => /^[\w-]*:?=?@(.+)/.exec(item)?.[1] ?? [])]);
      return download(proc, [url], proc.args.all("-o"));
    },
  },
  "nc ncat netcat socat mail mailx sendmail": { act: (proc) => send(proc, ["-"]) },
  ssh: {
    options: "i= p= l= o= F= J= L= R= D= W= b= c= E= e= m= S=",
    own: 1,
    forwardsStatus: true,
    act(proc) {
      const command = proc.args.rest.slice(1).join(" ");
      const text = command || proc.takeScript(undefined);
      send(proc, ["-"]);
      proc.leave("host");
      return proc.script(text);
    },
  },
  sshpass: wrapper("p= f="),
};

/** The operands, without those that look more like the value of an unlisted option than like an address. */
function addresses({ args }: Process): string[] {
  return args.rest.filter(
    (word, index) => !args.doubtful.includes(index) || /[a-z]\.[a-z]|[:/]|localhost/i.test(word) || !isLiteral(word),
  );
}

/** One key from a file is being used, as in a login. A whole file is being given away. */
export function sendText({ recorder }: Process, texts: readonly string[]): void {
  recorder.show(wholeFilesIn(texts.join()));
}

export function send(proc: Process, files: readonly string[], access?: Access): undefined {
  if (files.length > 0) proc.recorder.show(proc.read(files, access));
}

function download(
  proc: Process,
  urls: readonly string[],
  outputs: readonly string[],
  change?: Change,
): string | undefined {
  let content = UNKNOWN;
  for (const url of urls) {
    if (url.startsWith("file://")) content += proc.read([url.slice("file://".length)]);
    else proc.recorder.fetch(/^[a-z]+:\/\//i.test(url) || url.startsWith(UNKNOWN) ? url : `http://${url}`);
  }
  const files = outputs.filter((output) => output !== "-");
  return files.length > 0 ? proc.write(files, { content, change }) : `${derivedFrom(content)}\n`;
}
