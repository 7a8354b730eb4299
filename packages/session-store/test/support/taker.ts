import { once } from "node:events";
import { openStore } from "../../src/node.ts";

const scope = openStore({ root: process.argv[2] }).session("s");
process.send("ready");
await once(process, "message");
const taken = { claims: [], tickets: [] };
for (let turn = 0; turn < 50; turn++) {
  if (await scope.claim(`key ${turn}`)) taken.claims.push(turn);
  taken.tickets.push(await scope.value("tickets", { initial: 0 }).update((count) => count + 1));
}
process.send(taken, () => process.disconnect());
