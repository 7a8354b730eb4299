import { partOf, UNKNOWN } from "../effects/placeholders.ts";
import { send, sendText } from "./network.ts";
import type { Act, Program, Programs } from "./program.ts";
import { packageRunner, remoteWrapper, runsPackageProgram, under, wrapper } from "./wrappers.ts";

/** Hands its input on without printing it. */
const takesInput: Act = () => `${UNKNOWN}\n`;

const sendsBody: Act = (proc) => {
  sendText(proc, proc.args.all("--body"));
  return send(proc, proc.args.all("--body-file"));
};

/** The start of `s3://bucket` or `remote:folder`. */
const STORE = /^[\w-]{2,}:/;

/** Copies between this machine and a bucket. */
const uploads: Act = (proc) => {
  const { rest } = proc.args;
  const local = rest.slice(0, -1).filter((word) => !STORE.test(word));
  return STORE.test(rest.at(-1) ?? "") ? send(proc, local, { recursive: true }) : undefined;
};

/** Prints one password from a store in the home folder. Passing it on to a program shows nothing. */
const looksUp = (store: string, ...flags: string[]): Program => ({
  act: (proc) =>
    flags.every((flag) => proc.args.has(flag)) ? partOf(proc.read([`${proc.shell.get("HOME")}/${store}`])) : undefined,
});

const CONTAINER_OPTIONS =
  "e|env= env-file= u|user= w|workdir= v|volume= p|publish= l|label= m|memory= h|hostname= name= network|net= mount= entrypoint= platform= add-host= cpus= restart= pull= gpus= index= cap-add= device= shm-size=";
const CONTAINERS: Programs = {
  "exec run": remoteWrapper(CONTAINER_OPTIONS),
  "rm rmi prune": { options: "f|force v|volumes a|all filter=" },
  "login secret": { act: takesInput },
};
const COMPOSE: Program = {
  options: "f|file= p|project-name= env-file= profile= project-directory=",
  subcommands: { ...CONTAINERS, down: { options: "v|volumes rmi= t|timeout=" }, logs: { options: "f|follow" } },
};

/** Clients of clouds, clusters, databases and registries. Most need only their options, so that rules see subcommands. */
export const CLIENTS: Programs = {
  "docker podman nerdctl": {
    options: "H|host= context= config= log-level=",
    subcommands: { ...CONTAINERS, compose: COMPOSE, "container volume system image": { subcommands: CONTAINERS } },
  },
  "docker-compose podman-compose": COMPOSE,
  "kubectl oc": {
    options:
      "n|namespace= context= kubeconfig= cluster= user= s|server= l|selector= f|filename= o|output= c|container= A|all-namespaces dry-run?",
    subcommands: { "exec run debug": remoteWrapper("image="), "apply create replace": { act: takesInput } },
  },
  "borg restic": { options: "n|dry-run" },
  rclone: { options: "n|dry-run", subcommands: { "copy copyto move sync": { act: uploads } } },
  helm: { options: "n|namespace= kube-context= kubeconfig= f|values= set= dry-run?" },
  "terraform tofu terragrunt": { options: "chdir= var= var-file= target= out= state=", style: "go" },
  pulumi: { options: "s|stack= C|cwd= y|yes" },
  aws: {
    options:
      "profile= region= output= endpoint-url= query= recursive dryrun exclude= include= acl= sse= storage-class=",
    subcommands: { s3: under("cp mv sync", { act: uploads }) },
  },
  "gcloud gsutil": {
    options: "project= account= configuration= zone= region= format= q|quiet m",
    subcommands: { "cp mv rsync": { act: uploads }, storage: under("cp mv rsync", { act: uploads }) },
  },
  az: { options: "g|resource-group= n|name= subscription= o|output= y|yes" },
  gh: {
    options: "R|repo= t|title= b|body= F|body-file= X|method= H|header= q|jq= f|raw-field= visibility=",
    subcommands: {
      "secret variable auth": { act: takesInput },
      gist: under("create", { options: "d|desc= f|filename=", act: (proc) => send(proc, proc.args.rest) }),
      "issue pr": { act: sendsBody },
      // The operands after the tag are files to attach.
      release: under("create upload", {
        options: "n|notes= F|notes-file= target=",
        act: (proc) => send(proc, [...proc.args.rest.slice(1), ...proc.args.all("--notes-file")]),
      }),
    },
  },
  "fly flyctl wrangler": { act: takesInput },
  vercel: {
    options: "environment= git-branch=",
    subcommands: {
      env: { ...under("pull", { act: (proc) => proc.write([proc.args.rest[0] ?? ".env.local"]) }), act: takesInput },
    },
    act: takesInput,
  },
  security: under("find-generic-password find-internet-password", looksUp("Library/Keychains/login.keychain-db", "-w")),
  "secret-tool": under("lookup", looksUp(".local/share/keyrings/login.keyring")),
  pg_restore: { options: "c|clean d|dbname= h|host= p|port= U|username=" },
  "heroku railway": under("run", wrapper("a|app= s|service= e|environment=")),
  "psql pgcli": { options: "c|command= d|dbname= h|host= p|port= U|username= f|file= v|set= o|output=" },
  "mysql mariadb mysqladmin": { options: "e|execute= u|user= h|host= P|port= D|database= p|password?" },
  "mongo mongosh": { options: "eval= host= port= u|username= p|password=" },
  "redis-cli valkey-cli": { options: "h= p= a= n= u= user=" },
  "sqlite3 duckdb": { options: "cmd= init= separator=", style: "go" },
  npm: {
    options: "C|prefix|chdir= w|workspace= registry= tag= access= otp= loglevel= dry-run g|global f|force D|save-dev",
    subcommands: { "exec x": packageRunner("package= c|call|command= y|yes") },
  },
  "pnpm yarn": {
    options: "C|dir|cwd|chdir= F|filter= registry= tag= access= otp= dry-run r|recursive g|global D|save-dev|dev",
    subcommands: {
      "exec dlx": packageRunner("p|package= c|shell-mode"),
      "run workspace": { forwardsStatus: true, act: runsPackageProgram },
      workspaces: under("foreach", under("exec", wrapper())),
    },
    forwardsStatus: true,
    act: runsPackageProgram,
  },
  "make gmake": { options: "C|directory|chdir= f|file= n|dry-run", tasks: true },
  "gradle gradlew": { options: "x|exclude-task=", style: "go", tasks: true },
  "rake mvn mvnw": { tasks: true },
  cargo: { options: "p|package= manifest-path= registry= token= n|dry-run" },
  "uv poetry hatch": {
    options: "C|directory|chdir= project= dry-run",
    subcommands: { run: wrapper("with= p|python= env-file= extra= group= package=") },
  },
};
