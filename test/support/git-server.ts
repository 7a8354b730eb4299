import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createGunzip } from "node:zlib";

/** Serves one repository for cloning, over git's smart HTTP protocol on loopback. */
export async function gitServer(repository) {
  const server = createServer((request, response) => {
    const isListing = request.method === "GET";
    response.setHeader("content-type", `application/x-git-upload-pack-${isListing ? "advertisement" : "result"}`);
    if (isListing) response.write("001e# service=git-upload-pack\n0000");
    const git = spawn("git", [
      "upload-pack",
      "--stateless-rpc",
      ...(isListing ? ["--advertise-refs"] : []),
      repository,
    ]);
    (request.headers["content-encoding"] === "gzip" ? request.pipe(createGunzip()) : request).pipe(git.stdin);
    git.stdout.pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/reflexkit.git`, close: () => server.close() };
}
