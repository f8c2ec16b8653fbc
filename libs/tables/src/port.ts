/** `undefined` deletes the key. */
export type Put = [key: string, text: string | undefined];

/** Texts on disk, sorted by their keys, which are printable ASCII. */
export interface Disk {
  get(key: string): string | undefined;
  /** Up to `limit` texts, with keys from `start` on and below `end`. */
  range(start: string, end: string, limit: number): { key: string; value: string }[];
  /** `puts` are carried out in order. After a failure, some of them may have been. */
  write(puts: Put[]): void;
  close(): void;
}
