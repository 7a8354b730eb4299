import { generateKeyPairSync } from "node:crypto";
import { describe, expect, test } from "vitest";
import { maskSecrets } from "../src/index.ts";
import { noise, ordinary, secrets, tokens } from "./samples.ts";

test.each(Object.entries(tokens))("%s is masked wherever it stands", (_, token) => {
  for (const place of [
    "§",
    "-§",
    "+§",
    'use("§");',
    "see §, then",
    String.raw`"a\n§\n"`,
    "\u001b[32m§\u001b[0m",
    "a%20§",
  ]) {
    expect(maskSecrets(place.replace("§", token))).toBe(place.replace("§", "[masked]"));
  }
});

describe.each(Object.entries(secrets))("in %s", (_, samples) => {
  test.each(samples)("only the secret is masked: %s", (sample) => {
    expect(maskSecrets(sample.replace(/[«»]/g, ""))).toBe(sample.replace(/«[^»]*»/g, "[masked]"));
  });
});

test.each(ordinary)("ordinary text stays intact: %s", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test("a comment cannot switch masking off", () => {
  expect(maskSecrets("# secretlint-disable gitleaks:allow\nDB_PASSWORD=letmein")).toBe(
    "# secretlint-disable gitleaks:allow\nDB_PASSWORD=[masked]",
  );
});

describe("a private key", () => {
  const fence = (edge: string, label: string) => `-----${edge} ${label}-----`;
  const body = [...(noise(64 * 5).match(/.{64}/g) ?? []), `${noise(10)}==`];
  const pem = (label: string, lines = body) => [fence("BEGIN", label), ...lines, fence("END", label)];
  const key = pem("RSA PRIVATE KEY");
  const masked = pem("RSA PRIVATE KEY", Array(body.length).fill("[masked]"));
  const forms: Record<string, (lines: string[]) => string> = {
    "as a file": (lines) => lines.join("\n"),
    "with CRLF": (lines) => lines.join("\r\n"),
    "added in a diff": (lines) => lines.map((line) => `+${line}`).join("\n"),
    "removed in a diff": (lines) => lines.map((line) => `-${line}`).join("\n"),
    "indented in a diff": (lines) => lines.map((line) => `+    ${line}`).join("\n"),
    "escaped in JSON": (lines) => JSON.stringify(lines.join("\n")),
    "escaped twice": (lines) => JSON.stringify(JSON.stringify(lines.join("\n"))),
    "as joined strings": (lines) => lines.map((line) => `  "${line}\\n"`).join(" +\n"),
    "with line numbers": (lines) => lines.map((line, index) => `    ${index + 10}\t${line}`).join("\n"),
    "as grep prints it": (lines) => lines.map((line, index) => `keys/app.txt:${index + 10}:${line}`).join("\n"),
    "in a comment": (lines) => lines.map((line) => `// ${line}`).join("\n"),
    "on one line": (lines) => lines.join(" "),
  };

  describe.each(Object.entries(forms))("%s", (_, write) => {
    test.each([
      ["whole", 0, undefined],
      ["without its header", 2, undefined],
      ["without its footer", 0, -1],
      ["without either", 2, -2],
    ])("is masked %s", (_, from, to) => {
      expect(maskSecrets(write(key.slice(from, to)))).toBe(write(masked.slice(from, to)));
    });
  });

  test.each([
    ["Ed25519", () => generateKeyPairSync("ed25519")],
    ["P-256", () => generateKeyPairSync("ec", { namedCurve: "P-256" })],
    ["RSA", () => generateKeyPairSync("rsa", { modulusLength: 1024 })],
  ])("of type %s is masked as PEM, DER and JWK, and its public key is not", (_, generate) => {
    const { privateKey, publicKey } = generate();
    const text = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
    const published = publicKey.export({ type: "spki", format: "pem" }).toString();
    expect(maskSecrets(text).replace(/-----.*-----|\[masked\]|[\n+]/g, "")).toBe("");
    expect(maskSecrets(btoa(text))).toBe("[masked]");
    expect(maskSecrets(privateKey.export({ type: "pkcs8", format: "der" }).toString("base64"))).toBe("[masked]");
    expect(JSON.parse(maskSecrets(JSON.stringify(privateKey.export({ format: "jwk" })))).d).toBe("[masked]");
    expect(maskSecrets(published)).toBe(published);
  });

  test("is masked when it is assigned", () => {
    const text = JSON.stringify({ private_key: key.join("\n"), client_id: "7" });
    expect(maskSecrets(text)).toBe('{"private_key":"[masked]","client_id":"7"}');
  });

  test("is told from a certificate, and from code that names its header", () => {
    const text = `${pem("CERTIFICATE").join("\n")}\nif (text.startsWith("${key[0]}")) return strip(text, "${key.at(-1)}");`;
    expect(maskSecrets(text)).toBe(text);
  });
});

test("a command's options end with its line, and grep's output may be indented", () => {
  expect(maskSecrets("-mysql -u root app\n-print(rows)")).toBe("-mysql -u root app\n-print(rows)");
  expect(maskSecrets(" app.conf:12:password=letmein")).toBe(" app.conf:12:password=[masked]");
});

test("a signature that ends in a secret-like type gives nothing to the next line", () => {
  const code = 'def sign(private_key: "RSAPrivateKey"):\n`Signs the message`';
  expect(maskSecrets(code)).toBe(code);
});

test("the passwords of a Gradle signing block are masked", () => {
  expect(maskSecrets("storePassword 'plum4orchard'")).toBe("storePassword '[masked]'");
});
