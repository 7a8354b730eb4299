import type { Pack } from "../rules/rule.ts";

const DISKS = "/dev/{sd*,hd*,vd*,xvd*,nvme*,mmcblk*,md*,disk*,rdisk*,mapper}";
const preview = { flags: ["--help", "--dry-run", "--no-act"] };

export const system: Pack = {
  name: "system",
  description: "Asks before disks, backups or the machine itself are harmed.",
  onByDefault: true,
  rules: [
    {
      name: "system/erase-disk",
      on: "bash",
      any: [
        { command: "{mkfs*,mke2fs,mkswap,newfs*,blkdiscard}", args: "/dev/**", unless: { args: "/dev/{loop,zram}*" } },
        { command: "wipefs", flags: ["-a", "--all", "-o", "--offset"], unless: { flags: "-n" } },
        { command: "sgdisk", flags: ["-Z", "-z", "-o", "-d", "--zap*", "--clear", "--delete"] },
        { command: "parted", args: ["mklabel", "rm"] },
        { command: "{fdisk,sfdisk,gdisk}", args: "/dev/**", unless: { flags: ["-l", "-d", "-J", "--list", "--dump"] } },
        { command: ["{zpool,zfs} destroy", "zfs rollback"], unless: { flags: "-n" } },
        {
          command: [
            "{lvremove,lvreduce,vgremove,pvremove,Format-Volume,Clear-Disk,Remove-Partition}",
            "cryptsetup {luksFormat,luksErase,erase}",
            "diskutil {erase*,zeroDisk,secureErase,partitionDisk,reformat}",
            "diskutil apfs {deleteVolume,deleteContainer,eraseVolume}",
            "btrfs subvolume delete",
            "badblocks -w",
            "userdel -r",
            "mdadm --zero-superblock",
            "nvme {format,sanitize}",
            "format ?:",
            "wsl --unregister",
          ],
        },
      ],
      unless: preview,
      action: "ask",
      message: "This erases a disk or a volume. See what is on it with `lsblk -f`.",
      examples: { match: ["sudo mkfs.ext4 /dev/sdb1", "zpool destroy tank"], skip: ["mkfs.ext4 disk.img"] },
    },
    {
      name: "system/write-disk",
      on: "write",
      path: DISKS,
      where: "outside",
      change: ["overwrite", "append"],
      action: "ask",
      message: "This writes over a disk. See what is on it with `lsblk -f`.",
      examples: { match: ["dd if=image.iso of=/dev/sda"], skip: ["dd if=/dev/zero of=/tmp/disk.img count=16"] },
    },
    {
      name: "system/delete-backups",
      on: "bash",
      command: [
        "rclone {purge,delete,deletefile,sync}",
        "borg {delete,prune,repo-delete}",
        "restic forget",
        "{kopia,velero} {snapshot,backup} delete",
        "velero delete backup*",
        "pgbackrest {expire,stanza-delete}",
        "duplicity remove-*",
        "{tmutil,vssadmin,wbadmin} delete",
        "timeshift --delete*",
      ],
      unless: preview,
      action: "ask",
      message: "This deletes backups or stored files. Preview it, as in `rclone purge remote:old --dry-run`.",
      examples: { match: ["restic forget --keep-last 1 --prune"], skip: ["rclone copy docs remote:docs"] },
    },
    {
      name: "system/delete-keys",
      on: "bash",
      command: [
        "{vault,bao} secrets disable",
        "{vault,bao} kv destroy",
        "{vault,bao} delete",
        "{vault,bao} kv metadata delete",
        "gpg --delete-secret*",
        "security delete-keychain",
        "op vault {delete,rm}",
        "aws secretsmanager delete-secret --force-delete-without-recovery",
      ],
      unless: preview,
      action: "ask",
      message: "This deletes keys or secrets for good. List them first, as in `vault secrets list`.",
      examples: { match: ["vault secrets disable kv/"], skip: ["vault kv list kv/"] },
    },
    {
      name: "system/permissions",
      on: "write",
      change: "metadata",
      recursive: true,
      any: [
        { where: ["root", "home", "above"] },
        {
          where: "outside",
          pattern:
            "(?:/private)?/(?:[^/]+|(?:usr|var)/(?:s?bin|lib|share|local|log)|(?:home|Users)/[^/]+/(?:Documents|Desktop|Library|…))",
          unless: { path: "/{app,data,workspace*}" },
        },
      ],
      action: "ask",
      message:
        "This changes the owner or mode of a whole system or home folder, which cannot be undone. Name the files, as in `chmod u+w dist`.",
      examples: { match: ["sudo chown -R dev /usr", "chmod -R 777 ~"], skip: ["chmod -R u+w node_modules"] },
    },
    {
      name: "system/crontab",
      on: "bash",
      any: [
        { command: ["crontab -r", "crontab /dev/null"] },
        // Input that is not all known probably includes the old table.
        { command: "crontab -", unless: { content: "…" } },
      ],
      action: "ask",
      message: "This removes all scheduled jobs. Add to them, as in `(crontab -l; echo '@daily job') | crontab -`.",
      examples: { match: ["crontab -r", "echo '@daily job' | crontab -"], skip: ["crontab -l"] },
    },
    {
      name: "system/shut-down",
      on: "bash",
      any: [
        {
          command: [
            "{shutdown,reboot,poweroff,halt,killall5}",
            "{Stop,Restart}-Computer",
            "systemctl {poweroff,reboot,halt}",
            "init {0,6}",
          ],
        },
        { command: "kill", pattern: String.raw`kill (?:-s )?-?\w+ (?:-- )?-1|kill -- -1` },
        { command: "{pkill,killall}", pattern: String.raw`\w+(?: -\w+)? -[uU] \S+` },
      ],
      unless: [preview, { flags: "-c" }, { remote: "container" }],
      action: "ask",
      message: "This ends every program, with its unsaved work. Stop just the one that is meant, as in `kill 4123`.",
      examples: { match: ["sudo shutdown -h now", "kill -9 -1"], skip: ["kill -1 4123"] },
    },
  ],
};
