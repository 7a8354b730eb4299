import { openStore } from "@reflexkit/session-store/node";
import { createGate } from "../../src/index.ts";

const [project, state] = process.argv.slice(2);
const reviewer = () => new Promise(() => console.log("asked"));
const settings = { quietSeconds: 0 };
await createGate({ project, store: openStore({ root: state }), snapshots: `${state}/snapshots`, reviewer, settings })
  .session("one")
  .reviewWhenQuiet();
