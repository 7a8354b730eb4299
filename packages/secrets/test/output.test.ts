import { generateKeyPairSync } from "node:crypto";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { maskOutput } from "../src/strict.ts";
import { noise, ordinary, tokens } from "./samples.ts";

const { "a JWT": _, ...issued } = tokens;
const part = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const jwt = (claims) =>
  [part({ alg: "HS256" }), part({ sub: noise(40), role: "service", ...claims }), noise(43)].join(".");

test.each(Object.entries(issued))("%s is masked and named by its provider", (_, token) => {
  const { text, secrets } = maskOutput(`Using ${token} now`);
  expect(secrets).toEqual([{ name: expect.stringMatching(/^[a-z-]+-token$/) }]);
  expect(text).toBe(`Using [masked:${secrets[0].name}] now`);
});

test("a private key is masked line by line, and its public key is not", () => {
  const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  const published = publicKey.export({ type: "spki", format: "pem" }).toString();
  expect(maskOutput(pem + published).text).toBe(pem.replace(/^[^-\n].*/gm, "[masked:private-key]") + published);
});

test("a JWT is masked while its issuer would accept it", () => {
  expect(maskOutput(jwt({ iss: "supabase", exp: 9e9 })).text).toBe("[masked:jwt-token]");
});

test.each([
  "password: postgres",
  'const password = "hunter2"; // a fixture',
  "postgres://app:secret123@localhost/app",
  `AKIA${"IOSFODNN7EXAMPLE"}`,
  `ghp_${"x".repeat(36)}`,
  `ghp_${"abcdefghijklmnopqrstuvwxyz0123456789"}`,
  `sk_${"test"}_${noise(24)}`,
  "sk-ant-your-key-goes-right-here",
  `toolu_${noise(24)} cus_${noise(14)}`,
  `${noise(64)}\n${noise(65).slice(1)}\n`,
  jwt({ iss: "supabase", exp: 1e9 }),
  jwt({ iss: "http://localhost:3000", exp: 9e9 }),
  jwt({}),
])("what is not surely a secret stays intact: %s", (text) => {
  expect(maskOutput(text)).toEqual({ text, secrets: [] });
});

test("ordinary text stays intact", () => {
  expect(maskOutput(ordinary.join("\n")).secrets).toEqual([]);
});

test("the strict entry bundles none of the broad level", async () => {
  const entryPoints = [new URL("../src/strict.ts", import.meta.url).pathname];
  const { metafile } = await build({ entryPoints, bundle: true, write: false, metafile: true, platform: "neutral" });
  expect(Object.keys(metafile.inputs).filter((path) => path.includes("src/context/"))).toEqual([]);
});
