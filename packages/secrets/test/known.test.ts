import { inspect } from "node:util";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { KnownSecrets, maskOutput, maskSecrets, parseEnvFile } from "../src/index.ts";
import { noise } from "./samples.ts";

const value = noise(24);
const masked = (text, known) => maskOutput(text, { known }).text;
const inEnvFile = (content) => new KnownSecrets().addFile("/app/.env", content);

describe("a secret is learned from", () => {
  test.each([
    ["an env file", ".env", "PORT=1\nAPI_KEY=§", "API_KEY"],
    ["an env file saved on Windows", ".env", '\uFEFFexport API_KEY="§" # live\r\nPORT=1\r\n', "API_KEY"],
    ["a line that is commented out", ".env", "# OLD_KEY=§", "OLD_KEY"],
    ["a random value under any name", ".env", "STRIPE=§", "STRIPE"],
    ["a URL", ".env", "DATABASE_URL=postgres://app:§@db:5432/app", "DATABASE_URL.password"],
    ["a URL's parameter", ".env", "RPC_URL=https://rpc.example.test/v1?apikey=§", "RPC_URL.parameter"],
    ["a URL's path", ".env", "RPC_URL=https://rpc.example.test/v2/§", "RPC_URL.path"],
    ["a connection string", ".env", 'DB="Server=db;User Id=sa;Password=§;"', "DB.parameter"],
    ["JSON inside a variable", ".env", `ACCOUNT='{"type":"service","client_secret":"§"}'`, "client_secret"],
    ["JSON", "credentials.json", '{"web":{"id":"7","client_secret":"§"}}', "client_secret"],
    ["a list in JSON", "secrets.json", '{"tokens":["§"]}', "tokens"],
    ["JSON with comments", "secrets.json", '{\n  // live\n  "token": "§",\n}', "token"],
    ["Terraform's state", "terraform.tfstate", '{"outputs":{"db_password":{"value":"§"}}}', "db_password"],
    ["YAML", "secrets.yaml", "db:\n  password: §\n", "password"],
    ["a YAML pair", "secrets.yaml", "- name: DB_PASSWORD\n  value: §\n", "DB_PASSWORD"],
    ["a YAML block", "secrets.yaml", "password: |\n  §\nuser: app\n", "password"],
    ["a Kubernetes Secret", "db-secret.yaml", `data:\n  password: ${btoa(value)}\n`, "password"],
    ["TOML", "secrets.toml", "[db]\npassword = '§'\n", "password"],
    ["INI", "credentials", "[default]\naws_secret_access_key = §\n", "aws_secret_access_key"],
    ["npm's settings", ".npmrc", "//npm.example.test/:_authToken=§", "_npm.example.test__authToken"],
    ["Docker's login", "config.json", `{"auths":{"r":{"auth":"${btoa(`dev:${value}`)}"}}}`, "auth"],
    ["XML", "settings.xml", "<server><id>a</id><password>§</password></server>", "password"],
    ["PHP", "wp-config.php", "define( 'DB_PASSWORD', '§' );", "DB_PASSWORD"],
    ["CSV", "credentials.csv", 'User name,Secret access key\r\nada,"§"\r\n', "Secret_access_key"],
    ["netrc", ".netrc", "machine a login dev password §", "password"],
    ["pgpass", ".pgpass", "db:5432:app:dev:§", "password"],
    ["git's store", ".git-credentials", "https://dev:§@git.example.test\n", ".git-credentials.password"],
    ["a file that is only the secret", "master.key", "§\n", "master.key.secret"],
  ])("%s", (_, path, content, name) => {
    const known = new KnownSecrets().addFile(`/app/${path}`, content.replace("§", value));
    expect(masked(`got ${value}.`, known)).toBe(`got [masked:${name}].`);
  });

  test.each(["GITHUB_TOKEN", "BW_SESSION", "OP_SESSION_team", "PGPASSWORD", "npm_config__authToken", "DB_PASS_2"])(
    "the variable %s",
    (name) => expect(masked(value, new KnownSecrets().addEnvironment({ [name]: value }))).toBe(`[masked:${name}]`),
  );
});

test.each([
  "PORT=3000",
  "POSTGRES_PASSWORD=postgres",
  "ADMIN_PASSWORD=password123",
  "JWT_SECRET=test-secret",
  "API_KEY=your-api-key-here",
  "API_KEY=xxxxxxxxxxxxxxxx",
  "API_KEY=${OTHER_KEY}",
  "DB_USER=acmeshop\nDB_PASSWORD=acmeshop",
  "DATABASE_URL=postgres://acmeshop:acmeshop@localhost/acmeshop",
  "TOKEN_TTL=86400000",
  "PASSWORD_ITERATIONS=600000",
  "PRIVATE_KEY=./keys/server.pem",
  "GOOGLE_APPLICATION_CREDENTIALS=/home/dev/Keys/account-2024.json",
  "MODEL=claude-sonnet-4-5-20250929",
  "TOKEN_URL=https://login.example.test/oauth2/v2/token",
  "AUTH_PROVIDER=keycloak",
  `NEXT_PUBLIC_MAPS=${value}`,
  `PROJECT_ID=${value}`,
])("%j has no secret", (content) => expect(masked(content, inEnvFile(content))).toBe(content));

test("ordinary variables are no secrets, however random", () => {
  const env = {
    PWD: "/home/dev/App2",
    GIT_COMMIT: noise(40, "0123456789abcdef"),
    SSH_AUTH_SOCK: `/tmp/ssh-${value}/agent.1`,
    TERM_SESSION_ID: value,
    DESKTOP_SESSION: "ubuntu-wayland",
    GIT_ASKPASS: "/opt/Code/askpass.sh",
    MAX_THINKING_TOKENS: "100000",
  };
  const text = JSON.stringify(env);
  expect(masked(text, new KnownSecrets().addEnvironment(env))).toBe(text);
});

describe("a known value is found", () => {
  const password = `${noise(8)}$&"/${noise(7)}é`;
  const known = inEnvFile(`PASSWORD='${password}'`);

  test.each([
    ["in a URL", encodeURIComponent(password)],
    ["in JSON", JSON.stringify(password).slice(1, -1)],
    ["as Docker Compose prints it", password.replace("$", "$$$$")],
    ["in base64", Buffer.from(password).toString("base64")],
    ["in hexadecimal", Buffer.from(password).toString("hex")],
    ["by its start", password.slice(0, 10)],
    ["by its end", password.slice(-12)],
  ])("%s", (_, printed) => expect(masked(`a ${printed} b`, known)).toBe("a [masked:PASSWORD] b"));

  test("inside any longer text in base64", async () => {
    await fc.assert(
      fc.property(fc.string(), fc.string(), (before, after) => {
        const encoded = Buffer.from(before + password + after).toString("base64");
        const left = masked(encoded, known).replace("[masked:PASSWORD]", "");
        expect(left.length).toBeLessThan(encoded.length - password.length);
      }),
    );
  });

  test("wherever it stands, at both levels", async () => {
    const random = fc
      .stringMatching(/^[A-Z]\d[a-z][A-Z]\d[a-z]\d[A-Z][!-~]{0,30}$/)
      .filter((text) => !text.includes("'"));
    await fc.assert(
      fc.property(random, fc.string(), fc.string(), (generated, before, after) => {
        const secret = `k${generated}Z7q`;
        const options = { known: inEnvFile(`PASSWORD='${secret}'`) };
        expect(maskOutput(before + secret + after, options).text).not.toContain(secret);
        expect(maskSecrets(before + secret + after, options)).not.toContain(secret);
      }),
    );
  });

  test("line by line when it is a private key, even without its header", () => {
    const lines = [noise(64), noise(65).slice(1)];
    const pem = [`-----BEGIN ${"PRIVATE"} KEY-----`, ...lines, `-----END ${"PRIVATE"} KEY-----`];
    for (const content of [pem.join("\n"), `KEY="${pem.join("\\n")}"`]) {
      expect(masked(lines[1], inEnvFile(content))).toBe("[masked:private-key]");
    }
  });
});

test.each([
  ["sunflower", "Logging in with «sunflower», not /srv/sunflower or sunflowers or sunflower.png"],
  ["hunter2", "mysql -p«hunter2» and hunter22"],
  ["letmein", "password: «letmein»\nletmein is what you say\napp:«letmein»@db"],
  ["k7Q#{x9Zp2w", "«k7Q#{x9Zp2w»"],
  ["correct horse battery", "«correct horse battery», a correct horse"],
  [`sk-ant-api03-${value}`, "Keys start with sk-ant-api03-"],
])("the password %s is masked only where it is one", (password, text) => {
  expect(masked(text.replace(/[«»]/g, ""), inEnvFile(`PASS=${password}\nA_PASSWORD=${password}`))).toMatch(
    new RegExp(`^${text.replace(/«[^»]*»/g, "\\[masked:\\w+\\]")}$`),
  );
});

test("the values cannot be printed or stored by accident", () => {
  const known = inEnvFile(`API_KEY=${value}`);
  expect(JSON.stringify(known) + inspect(known, { depth: 9 }) + JSON.stringify(known.find(value))).not.toContain(value);
});

test("the names of an env file include no part of any value", () => {
  const key = `-----BEGIN ${"PRIVATE"} KEY-----\n${noise(64)}\n${noise(22)}==\n-----END ${"PRIVATE"} KEY-----`;
  const content = `A=1\n# B=2\nexport C=""\nD="one\nHIDDEN=two"\nE=${key}\nF= # later\nG=${noise(64)}\n${noise(43)}=\n`;
  const names = parseEnvFile(content).map(({ name, value }) => (value ? name : `${name}=`));
  expect(names).toEqual(["A", "C=", "D", "E", "F=", "G"]);
});
