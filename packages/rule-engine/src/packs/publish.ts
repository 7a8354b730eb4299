import type { Pack } from "../rules/rule.ts";

const preview = { flags: ["--dry-run", "--help"] };

export const publish: Pack = {
  name: "publish",
  description: "Asks before something is published or withdrawn.",
  onByDefault: false,
  rules: [
    {
      name: "publish/package",
      on: "bash",
      command: [
        "{npm,pnpm,yarn,bun,lerna,changeset,deno,jsr,cargo,poetry,uv,hatch,flit,pdm,vsce,ovsx} publish",
        "{npm,pnpm} {unpublish,deprecate}",
        "yarn npm publish",
        "{cargo,gem} yank",
        "{gem,nuget} push",
        "dotnet nuget push",
        "twine upload",
        "{mvn,mvnw} deploy",
        "{gradle,gradlew} publish",
        "{dart,flutter} pub publish",
      ],
      unless: preview,
      action: "ask",
      message: "A published version cannot be taken back. Try it with `npm publish --dry-run`.",
      examples: { match: ["pnpm -r publish", "twine upload dist/app.whl"], skip: ["cargo publish --dry-run"] },
    },
    {
      name: "publish/image",
      on: "bash",
      any: [
        { command: ["{docker,podman,helm} push", "{docker,podman} {image,manifest,compose} push"] },
        { command: "docker {build,buildx}", flags: "--push" },
      ],
      unless: preview,
      action: "ask",
      message: "Others may pull this image at once. Build it locally with `docker build .` and let the user push it.",
      examples: { match: ["docker push acme/app", "docker buildx build --push ."], skip: ["docker pull acme/app"] },
    },
    {
      name: "publish/release",
      on: "bash",
      command: "{gh,glab} release {create,delete}",
      unless: { flags: ["--draft", "-d", "--help"] },
      action: "ask",
      message: "A release is public at once. Make a draft with `gh release create v1.0.0 --draft`.",
      examples: { match: ["gh release create v1.0.0"], skip: ["gh release list"] },
    },
  ],
};
