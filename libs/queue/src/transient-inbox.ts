export const TRANSIENT_PREFIX = 'transient:';

/**
 * A name to use in place of a corpus's, for an inbox that only this process reads. Since nobody would empty it after a
 * crash, it expires ten minutes after its last change.
 */
export function transientInboxName(): string {
  return TRANSIENT_PREFIX + crypto.randomUUID();
}
