/** A store that repeats or delays a write awaits this before each attempt, and gives the write up if it throws. */
export type BeforeWrite = () => Promise<void>;

/** Where a corpus lives. Keys are relative, with `/` between their parts. */
export interface Store {
  /** An absolute path or `s3://bucket/prefix`, spelled one way only. */
  readonly location: string;
  /** Whether asking for a key costs next to nothing, while listing a folder costs all that is in it. */
  readonly local: boolean;
  get(key: string): Promise<Buffer | undefined>;
  /** A reader sees the old content or the new, never a part. */
  put(key: string, content: string | Uint8Array, before?: BeforeWrite): Promise<void>;
  /** Writes only where nothing is; says whether it did. */
  create(key: string, content: string | Uint8Array, before?: BeforeWrite): Promise<boolean>;
  delete(key: string, before?: BeforeWrite): Promise<void>;
  /** The keys under a folder such as `changes/`, in order, from the first one above `after`. */
  list(folder: string, after?: string): AsyncIterable<string>;
  /** The names of the folders directly under a folder, sorted. */
  folders(folder: string): Promise<string[]>;
  /** Makes the writes so far survive a power cut, where they don't already. */
  flush?(): Promise<void>;
  /** Clears away the half-written files of dead writers. */
  sweep?(): Promise<void>;
  /** Where sorting a folder's keys means holding them all. */
  listUnsorted?(folder: string): AsyncIterable<string>;
  /** Deletes a folder itself, with all that is left in it, where folders outlast their files. */
  deleteFolder?(folder: string): Promise<void>;
  /** Where this machine keeps the corpus's local index. It throws if there is no such place. */
  indexFolder?(): string;
}

/** The keys under a folder of any size, in any order. */
export function everyKey(store: Store, folder: string): AsyncIterable<string> {
  return store.listUnsorted?.(folder) ?? store.list(folder);
}
