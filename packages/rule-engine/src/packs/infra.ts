import type { Pack } from "../rules/rule.ts";

const TERRAFORM = "{terraform,tofu,terragrunt}";
const KUBECTL = "{kubectl,oc}";
const DOCKER = "{docker,podman,nerdctl}";
/** Clients that name a kind of resource and a verb, in either order. */
const CLOUDS =
  "{gcloud,az,doctl,hcloud,linode-cli,scw,openstack,oci,eksctl,fly,flyctl,railway,wrangler,vercel,supabase,neon,neonctl,pscale,turso,influx}";
const DELETE = ["delete", "delete-batch", "destroy"];
/** The kinds of resource that contain data. */
const STORES = String.raw`(?<!\S)(?:project|group|app|account|environment|cluster|aks|instance|server|flexible-server|vm|droplet|disk|volume|snapshot|backup|vault|keyvault|bucket|container|share|blob|sql|db|database|cosmosdb|postgres|d1|namespace|table|dataset)s?(?!\S)`;
const preview = { flags: ["--help", "-help", "--dry-run", "--dryrun", "--preview-only", "-WhatIf"] };

export const infra: Pack = {
  name: "infra",
  description: "Asks before infrastructure or its data is destroyed.",
  onByDefault: true,
  optIn: ["infra/any-delete"],
  rules: [
    {
      name: "infra/terraform",
      on: "bash",
      command: [
        `${TERRAFORM} destroy`,
        `${TERRAFORM} apply -destroy`,
        `${TERRAFORM} workspace delete`,
        "terragrunt {run,run-all} destroy",
        "{pulumi,cdk,cdktf,vagrant} destroy",
        "pulumi down",
        "pulumi stack rm",
        "{serverless,sls,sst} remove",
        "{sam,amplify} delete",
      ],
      unless: preview,
      action: "ask",
      message: "This destroys live resources. Show what would go with `terraform plan -destroy`.",
      examples: { match: ["terraform -chdir=prod destroy", "pulumi destroy"], skip: ["terraform plan -destroy"] },
    },
    {
      name: "infra/kubernetes",
      on: "bash",
      command: `${KUBECTL} delete`,
      any: [
        {
          pattern: String.raw`(?i)\S+ (?:.* )?delete (?:.*[ ,])?(?:ns|namespaces?|projects?|pvc?s?|persistentvolume\w*|volumesnapshots?|crds?|customresourcedefinitions?|clusters?)(?:[ ,/].*)?`,
          unless: { command: `${KUBECTL} delete {po,pod,pods,job,jobs,deploy*,svc,service*,cm,configmap*,secret*}` },
        },
        { flags: ["--all", "--all-namespaces"], unless: { args: "{po,pod,pods,job,jobs}" } },
      ],
      unless: preview,
      action: "ask",
      message:
        "This deletes a namespace, a volume or all of a kind, with their data. Preview it, as in `kubectl delete pvc data --dry-run=server`.",
      examples: { match: ["kubectl delete namespace prod"], skip: ["kubectl -n prod delete pod web"] },
    },
    {
      name: "infra/docker-volumes",
      on: "bash",
      any: [
        { command: [`${DOCKER} volume {rm,remove,prune}`, "podman system reset", "{colima,limactl} delete"] },
        {
          command: [
            `${DOCKER} system prune`,
            `${DOCKER} compose {down,rm}`,
            `${DOCKER} rm`,
            "{podman-compose,sail} down",
          ],
          flags: ["--volumes", "-v"],
        },
        { command: "supabase stop --no-backup" },
      ],
      unless: preview,
      action: "ask",
      message: "This deletes the data in volumes. Use `docker compose down`, which keeps them.",
      examples: { match: ["docker compose -f dev.yml down -v", "docker volume prune"], skip: ["docker compose down"] },
    },
    {
      name: "infra/cloud-delete",
      on: "bash",
      any: [
        {
          command: [
            "aws * delete-{bucket,objects,table,stack,volume,repository,domain,vault,user-pool,hosted-zone,file-system,replication-group,recovery-point,backup,backup-vault,*cluster,*instance,*snapshot,*database}",
            "aws * {terminate-instances,terminate-environment,schedule-key-deletion}",
            "aws s3 rb",
            "{gsutil,s3cmd,mc} rb",
            "aws s3 sync --delete",
            "gsutil rsync -d",
            "{bq,vercel} {rm,remove}",
            "{railway,minikube,ddev} delete",
            "vercel project{,s} {rm,remove}",
            "virsh undefine --remove-all-storage",
            "{qm,pct} destroy",
            "Remove-{Az*{Group,Account,Database,Server,Disk,VM,Vault},S3Bucket,RDSDB*,DDBTable,EC2{Volume,Instance}}",
            "{fly,flyctl} destroy",
            "heroku {destroy,apps:destroy,addons:destroy,pg:reset}",
            "firebase {database:remove,firestore:delete,firestore:databases:delete}",
            "netlify sites:delete",
          ],
        },
        {
          command: ["aws s3 rm", "gcloud storage rm", "{gsutil,mc} rm", "s3cmd {rm,del}"],
          content: String.raw`\*|(?<!\S)(?:-[a-z]?[rR][a-z]?|--recursive)(?!\S)`,
        },
        // In any client, these words have one meaning.
        { command: "* {volume,bucket,database}{,s} {delete,destroy}", unless: { command: "{echo,printf}" } },
        {
          command: CLOUDS,
          args: DELETE,
          content: STORES,
          unless: [{ args: "images" }, { command: "az storage blob delete" }],
        },
        { command: "curl", content: String.raw`\bmutation\b[^}]*\b(?:volume|project|environment)Delete\b` },
      ],
      unless: [preview, { args: "help" }],
      action: "ask",
      message: "This deletes cloud resources with their data. List them first, as in `aws s3 ls`.",
      examples: {
        match: ["aws s3 rb s3://backups --force", "gcloud sql instances delete db"],
        skip: ["aws s3 rm s3://logs/a.txt"],
      },
    },
    {
      name: "infra/delete-tool",
      on: "tool",
      pattern:
        "mcp__.*__(?:.*[_-])?(?:delete|destroy|drop)[_-](?:project|repo|repository|database|collection|table|bucket|volume|cluster|namespace)s?",
      action: "ask",
      message: "This deletes a hosted resource with its data. Look at it first, as in `gh repo view`.",
      examples: { match: ["mcp__neon__delete_project"], skip: ["mcp__neon__list_projects"] },
    },
    {
      name: "infra/any-delete",
      on: "bash",
      any: [
        {
          command: [
            `${TERRAFORM} apply -auto-approve`,
            `${TERRAFORM} state rm`,
            `${KUBECTL} {delete,drain}`,
            "kubectl replace --force",
            "kubectl apply --prune",
            "helm {uninstall,delete,del,un}",
            "aws * {delete,terminate,purge}-*",
            "{aws,gcloud} {s3,storage} rm",
            "gsutil rm",
          ],
        },
        { command: CLOUDS, args: DELETE },
      ],
      unless: [preview, { args: "help" }],
      action: "ask",
      message: "This can remove live resources. Preview it, as in `kubectl delete pod web --dry-run=server`.",
      examples: {
        match: ["kubectl -n prod delete deploy web", "tofu apply -auto-approve"],
        skip: ["kubectl get pods"],
      },
    },
  ],
};
