export type CorpusErrorCode =
  | 'invalid-location'
  | 'invalid-argument'
  | 'no-corpus'
  | 'no-change'
  | 'no-document'
  | 'no-run'
  | 'not-a-corpus'
  | 'newer-format'
  /** Another writer holds the corpus. */
  | 'locked'
  /** Another writer took the corpus from this one. */
  | 'fenced'
  | 'damaged'
  | 'unsupported-store'
  | 'no-bucket'
  | 'no-object'
  | 'no-credentials'
  | 'denied'
  | 'disk-full'
  | 'unavailable';

/** Its message is one line, fit to show as it is. */
export class CorpusError extends Error {
  override readonly name = 'CorpusError';
  readonly code: CorpusErrorCode;

  constructor(code: CorpusErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function noConditionalWrites(location: string): CorpusError {
  return new CorpusError(
    'unsupported-store',
    `${location} does not honour If-None-Match on writes, so two writers could damage a corpus there; use a folder, Amazon S3, MinIO or R2`,
  );
}

/** A file of the corpus is not as it was written. */
export class Damage extends CorpusError {
  readonly key: string;
  /** Completes a sentence that starts with the key, such as "is missing". */
  readonly fault: string;

  constructor(location: string, key: string, fault: string) {
    super('damaged', `${location} is damaged: ${key} ${fault}; verify the corpus, and have it repaired`);
    this.key = key;
    this.fault = fault;
  }
}

/** Gives damage as a value, and lets every other failure through. */
export function orDamage<T>(reading: Promise<T>): Promise<T | Damage> {
  return reading.catch((error) => {
    if (error instanceof Damage) return error;
    throw error;
  });
}
