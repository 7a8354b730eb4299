import { derivedFrom, UNKNOWN } from "../effects/marks.ts";
import { basename } from "../paths/path.ts";
import type { Call } from "../shell/call.ts";
import type { Programs } from "./program.ts";

/** Programs that talk to other machines. A file whose content they send counts as read. */
export const NETWORK: Programs = {
  curl: {
    options:
      "d|data|data-binary|data-ascii|data-urlencode|json= data-raw= F|form= T|upload-file= o|output= O|remote-name url= X|request= H|header= u|user= A|user-agent= e|referer= b|cookie= c|cookie-jar= D|dump-header= w|write-out= m|max-time= x|proxy= K|config= E|cert= key= cacert= netrc-file= r|range= C= retry= retry-delay= retry-max-time= max-redirs= limit-rate= connect-timeout= resolve= unix-socket= proto= k|insecure L|location s|silent f|fail",
    act(call) {
      const { args } = call;
      const bodies = [...args.all("-d"), ...args.all("-F")];
      const attached = bodies.flatMap((body) => /^(?:[\w-]*=?)[@<]([^;]+)/.exec(body)?.[1] ?? []);
      send(call, [...attached, ...args.all("-T")]);
      const urls = [...args.rest, ...args.all("--url")];
      return download(call, urls, args.has("-O") ? urls.map(basename) : args.all("-o"));
    },
  },
  wget: {
    options:
      "O|output-document= o|output-file= P|directory-prefix|chdir= post-file|body-file= post-data|body-data= header= U|user-agent= t|tries= T|timeout= i|input-file=",
    act(call) {
      const { args } = call;
      send(call, args.all("--post-file"));
      return download(call, args.rest, args.has("-O") ? args.all("-O") : args.rest.map(basename));
    },
  },
  "http https xh": {
    options: "a|auth= o|output=",
    act(call) {
      const [url = "", ...items] = call.args.rest.filter((word) => !/^[A-Z]+$/.test(word));
      send(call, ["-", ...items.flatMap((item) => /^[\w-]*:?=?@(.+)/.exec(item)?.[1] ?? [])]);
      return download(call, [url], call.args.all("-o"));
    },
  },
  "nc ncat netcat socat": { act: (call) => send(call, ["-"]) },
  ssh: {
    options: "i= p= l= o= F= J= L= R= D= W= b= c= E= e= m= S=",
    own: 1,
    act(call) {
      const command = call.args.rest.slice(1).join(" ");
      const text = command || call.takeScript(undefined);
      call.leave();
      return call.script(text);
    },
  },
  sshpass: { options: "p= f=", own: 0, act: (call) => call.run(call.args.rest) },
};

function send(call: Call, files: readonly string[]): undefined {
  if (files.length > 0) call.recorder.show(call.read(files));
}

function download(call: Call, urls: readonly string[], outputs: readonly string[]): string | undefined {
  let content = UNKNOWN;
  for (const url of urls) {
    if (url.startsWith("file://")) content += call.read([url.slice("file://".length)]);
    else call.recorder.fetch(/^[a-z]+:\/\//i.test(url) || url.startsWith(UNKNOWN) ? url : `http://${url}`);
  }
  const files = outputs.filter((output) => output !== "-");
  return files.length > 0 ? call.write(files, { content }) : `${derivedFrom(content)}\n`;
}
