/**
 * All that a store needs of its host. Paths use `/` below the root, and text is UTF-8. A failure rejects with an
 * error that has the errno as its `code` or in its message: `ENOENT` when missing, `EBUSY` when worth another try.
 */
export interface Files {
  read(path: string): Promise<string>;
  /** Writes a whole file, private to the user, and makes its folders. It need not be atomic. */
  write(path: string, text: string): Promise<void>;
  /** Moves a file in one step, replacing the one at `to`. */
  rename(from: string, to: string): Promise<void>;
  /** Removes a file or an empty folder. */
  remove(path: string): Promise<void>;
  /** The names in a folder. It may leave out those that come or go during the call. */
  list(folder: string): Promise<string[]>;
  /** When a file was last written or a folder's names last changed, in milliseconds since the epoch. */
  modified(path: string): Promise<number>;
}

/** The most that Claude Code reads or writes in one call. */
export const MAX_FILE_BYTES = 4 * 1024 * 1024;

export const fileError = (code: string, path: string): Error => Object.assign(new Error(`${code}: ${path}`), { code });
