import type { Pack } from "../rules/rule.ts";

const TERRAFORM = "{terraform,tofu,terragrunt}";
const preview = { flags: ["--help", "--dry-run", "--dryrun"] };

export const infra: Pack = {
  name: "infra",
  description: "Asks before infrastructure or its data is destroyed.",
  onByDefault: false,
  rules: [
    {
      name: "infra/terraform",
      on: "bash",
      any: [
        {
          command: [
            `${TERRAFORM} destroy`,
            `${TERRAFORM} state rm`,
            `${TERRAFORM} workspace delete`,
            "terragrunt run-all destroy",
          ],
        },
        { command: `${TERRAFORM} apply`, flags: ["{-,--}destroy", "{-,--}auto-approve"] },
        { command: ["{pulumi,cdk} destroy", "pulumi down", "pulumi stack rm"] },
      ],
      unless: { flags: ["--help", "-help", "--preview-only"] },
      action: "ask",
      message: "This can destroy live resources. Show what would go with `terraform plan -destroy`.",
      examples: { match: ["terraform -chdir=prod destroy", "tofu apply -auto-approve"], skip: ["terraform plan"] },
    },
    {
      name: "infra/kubernetes",
      on: "bash",
      command: [
        "{kubectl,oc} {delete,drain}",
        "kubectl replace --force",
        "kubectl apply --prune",
        "helm {uninstall,delete,del,un}",
      ],
      unless: preview,
      action: "ask",
      message: "This removes resources from a cluster. Preview it, as in `kubectl delete pod web --dry-run=server`.",
      examples: { match: ["kubectl -n prod delete deploy web"], skip: ["kubectl get pods"] },
    },
    {
      name: "infra/docker-volumes",
      on: "bash",
      any: [
        { command: ["{docker,podman} volume {rm,remove,prune}", "podman system reset"] },
        {
          command: ["{docker,podman} system prune", "{docker,podman} compose down", "{docker,podman}-compose down"],
          flags: ["--volumes", "-v"],
        },
      ],
      unless: preview,
      action: "ask",
      message: "This deletes the data in volumes. Use `docker compose down`, which keeps them.",
      examples: { match: ["docker compose -f dev.yml down -v", "docker volume prune"], skip: ["docker volume ls"] },
    },
    {
      name: "infra/cloud-delete",
      on: "bash",
      any: [
        {
          command: [
            "aws * {delete,terminate,purge}-*",
            "aws s3 {rm,rb}",
            "aws s3 sync --delete",
            "gsutil {rm,rb}",
            "gcloud storage rm",
          ],
        },
        { command: ["gh repo delete", "heroku {destroy,apps:destroy,pg:reset}"] },
        { command: "{gcloud,az,doctl,eksctl,fly,flyctl,wrangler}", args: ["delete", "delete-batch", "destroy"] },
      ],
      unless: [preview, { args: "help" }],
      action: "ask",
      message: "This deletes cloud resources. List them first, as in `aws s3 ls`, and let the user confirm.",
      examples: {
        match: ["aws --profile prod ec2 terminate-instances", "gcloud sql instances delete db"],
        skip: ["aws s3 rm s3://logs/a --dryrun"],
      },
    },
  ],
};
