/** What was saved before one command, or before one undo. */
export interface Copy extends Label {
  version: 1;
  id: string;
  at: number;
  /** The key to its content file. */
  key: string;
  files: SavedFile[];
  refs: SavedRef[];
  checkouts: SavedCheckout[];
  /** Some of what the command would destroy is not in it. */
  partial?: true;
}

export interface Label {
  /** Copies are listed by project. */
  project: string;
  command: string;
  /** The session and the tool call that it was saved for. */
  session?: string;
  call?: string;
  /** For the copy that an undo makes, the id of the copy that it restored. */
  undoes?: string;
}

export interface SavedFile {
  path: string;
  /** `absent` means that nothing was there. */
  kind: "file" | "link" | "folder" | "absent";
  /** Whether git could not give it back. The other files are there to make an undo exact. */
  lost?: true;
  /** It is restored only where nothing has taken its place. */
  ifMissing?: true;
  /** The command may have overwritten it or not. Only its times can tell. */
  ifOverwritten?: true;
  /** For a file that the command would unlink, when it was created. A file that is still that old was spared. */
  bornAt?: number;
  mode?: number;
  modifiedAt?: number;
  /** Hard links to one file share it. */
  content?: SavedContent;
  /** For a file with hard links, its inode. */
  inode?: number;
  target?: string;
}

/** Where a file's bytes lie in the copy's content file, and their SHA-256. */
export interface SavedContent {
  offset: number;
  size: number;
  hash: string;
}

export interface SavedRef {
  root: string;
  name: string;
  id: string;
  message?: string;
  /** How many of its commits were nowhere else. */
  commits: number;
  /** Where an undo left the ref. */
  movedTo?: string;
}

export interface SavedCheckout {
  root: string;
  /** The files that git had, and the index, are restored only on top of this commit. */
  head?: string;
  /** The index entries by name, as `git ls-files --stage` prints them. A name that had none has an empty list. */
  index: [name: string, entries: string[]][];
  /** The name of a git pack with the saved commits and staged content. */
  pack?: string;
}

export interface Limits {
  /** For all copies together. */
  maxBytes: number;
  maxAgeMs: number;
}

/** One command may take a quarter of the space, so that a large copy does not push out all the others. */
export const bytesPerCopy = ({ maxBytes }: Limits): number => maxBytes / 4;

/** Whether the file was saved only because the command's names were not known. */
export const isPrecaution = (file: Pick<SavedFile, "ifMissing" | "ifOverwritten">): boolean =>
  Boolean(file.ifMissing ?? file.ifOverwritten);
