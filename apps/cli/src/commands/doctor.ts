import { agentChecks } from "../agent-checks.ts";
import { type Command, EXIT } from "../command.ts";
import { word } from "../format.ts";
import { type Check, checks } from "../health.ts";
import { dim, showProgress, table } from "../output.ts";

export const doctor: Command = {
  name: "doctor",
  summary: "Check the installation, and give a remedy for each problem",
  options: { live: { help: "Also make one small call to the reviewer" } },
  exits: "if a check fails",
  async run(project, { flags }) {
    showProgress("Checking");
    const results = await Promise.all(
      Object.entries<(typeof checks)[string]>({ ...checks, ...agentChecks() }).map(async ([name, check]) => ({
        name,
        ...(await check(project, { live: flags.has("live") }).catch(
          ({ message }: Error): Check => ({ status: "fail", detail: message }),
        )),
      })),
    );
    const rows = results.flatMap(({ name, status, detail, remedy }) => [
      [word(status), name, detail],
      ...(remedy ? [["", "", dim(remedy)]] : []),
    ]);
    return {
      data: { checks: results },
      lines: table(rows, ""),
      code: results.some(({ status }) => status === "fail") ? EXIT.no : EXIT.ok,
    };
  },
};
