import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { parseJson } from "../events.ts";
import { inEmptyFolder } from "../folder.ts";
import { SERVER_NAME, type ToolServer } from "./server.ts";

const RELAY = 'process.stdin.pipe(require("net").connect(process.argv[1])).pipe(process.stdout)';
/** The path of a socket may have about 100 bytes. */
const MAX_FOLDER_BYTES = 90;

/**
 * Codex talks only to servers that it starts. So it gets a small program to start, which relays its messages to a socket
 * in the private `folder`. `use` is given that server's entry for Codex's settings.
 */
export async function withRelay<T>(server: ToolServer, folder: string, use: (entry: string) => Promise<T>): Promise<T> {
  const isWindows = process.platform === "win32";
  if (!isWindows && Buffer.byteLength(folder) > MAX_FOLDER_BYTES) {
    return inEmptyFolder((shorter) => withRelay(server, shorter, use), "/tmp");
  }
  const address = isWindows ? `\\\\.\\pipe\\${basename(folder)}` : join(folder, "tools");
  const sockets: Socket[] = [];
  const listener = createServer((socket) => {
    sockets.push(socket);
    createInterface({ input: socket })
      // Codex reports a broken connection as a failed call.
      .on("error", () => {})
      .on("line", async (line) => {
        const answer = await server.answer(parseJson(line));
        if (answer && socket.writable) socket.write(`${JSON.stringify(answer)}\n`);
      });
    socket.on("error", () => {});
  });
  try {
    await once(listener.listen(address), "listening").catch((error) =>
      server.fail(`The tools could not be served: ${error}`),
    );
    const [command, args] = [process.execPath, ["-e", RELAY, address]].map((value) => JSON.stringify(value));
    // Without `required`, Codex goes on in silence when the server does not start.
    return await use(`${SERVER_NAME}={command=${command},args=${args},required=true}`);
  } finally {
    listener.close();
    for (const socket of sockets) socket.destroy();
  }
}
