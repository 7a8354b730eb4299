import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { runsOf, workspace } from "./support.ts";

const SET_UP = `a='x  y'; e=; p=/srv/app/main.test.ts; list=(one 'two words' three); set -- first 'second one';`;

const bash = (script: string) =>
  spawnSync("bash", ["-c", script], { encoding: "utf8", env: { HOME: workspace.home, PATH: process.env.PATH } });

// Bash only ever prints the words.
test
  .skipIf(bash(":").status !== 0)
  .each([
    `$a "$a" '$a' \\$a a$a"b"`,
    `$e "$e" '' "" a""b`,
    `"$@" $@ "a$@b" $1 "$2"`,
    `"$*" "\${@:2}" "\${list[*]}" "\${list[-1]}" "$3"`,
    `"\${list[@]}" \${list[1]} $list "\${list[0]}"`,
    `\${e:-a b} "\${e:-a b}" \${a:+set} "\${e:+set}" "\${e-unset}"`,
    `\${p%/*} \${p##*/} \${p%%.*} \${p#/srv} \${p/app/web} \${p//t/T}`,
    `~ ~/a "~" \\~ a~ x=~/a ~/"a b"`,
    `{a,b}{1,2} x{,.bak} {a,{b,c}} "{a,b}" {a} {} {a,"b c"} {a\\,b,c}`,
    `{1..3} {08..10} {c..a}`,
    `$'a\\tb' $'\\x41' "a\\"b" "a\\nb" a\\ b`,
    `$(echo a b) "$(echo a   b)" \`echo c\` "$(printf '%s-' a b)"`,
    `$(dirname $p) $(basename $p) $(dirname a)`,
    `"a@b" "$e@" "*" '?'`,
  ])("the words %s come out as in Bash", async (words) => {
  const script = `${SET_UP} printf '%s\\0' ${words}`;
  expect((await runsOf(script)).at(-1)?.argv.slice(2)).toEqual(bash(script).stdout.split("\0").slice(0, -1));
});

test
  .skipIf(bash(":").status !== 0)
  .each([
    "f() { show $2; shift; show $1; }; f a b c",
    "f() { local v=in; w=$1; show $v; }; v=out; f x; show $v $w",
    'f() { all="$@"; show "$all"; }; f a b',
    'f() { for x; do show "$x"; done; }; f a "b c"',
    'f() { echo "$1/x"; }; show "$(f a)"',
    'for a in 1 2; do for b in x y; do show "$a$b"; done; done',
    "v=a; (v=b); echo | v=c; show $v",
    "v=a; v=b eval 'show $v'; v=c true; show $v",
    "v=a; v+=b; l=(a); l+=(b c); show $v ${l[@]}",
    'v=a; n=v; show "${!n}"',
    "export v='a b' w=~/c; show $v $w",
    'read -r a b <<< "1 2 3"; show "$a" "$b"',
    'printf "a b\\nc\\n" | while read -r l; do show "$l"; done',
    "mapfile -t l <<< $'a b\\nc'; show \"${l[@]}\"",
    'printf -v v "%s-%s" a b; show $v',
    'v=x; show "$(cat <<E\n$v \\$v\nE\n)" "$(cat <<\'E\'\n$v\nE\n)"',
    "echo \"a 'b c'\" | xargs show",
    "printf 'a b\\nc\\n' | xargs -I{} show {}.x",
    "printf 'a b\\0c\\0' | xargs -0 show",
    "echo a b | xargs -n1 show x",
    'bash -c \'show "$0" "$2"\' a b c',
    "env v=a bash -c 'show $v'",
    "cd /usr; cd bin/..; pushd / > /dev/null; show $PWD; popd > /dev/null; show $PWD",
    "trap 'show $v' EXIT; v=late",
  ])("%j runs what Bash runs", async (template) => {
  const script = template.replaceAll("show", "env printf %s@");
  const runs = (await runsOf(script)).filter(({ argv }) => argv[0] === "printf" && argv[1] === "%s@");
  expect(runs.flatMap(({ argv }) => argv.slice(2))).toEqual(bash(script).stdout.split("@").slice(0, -1));
});
