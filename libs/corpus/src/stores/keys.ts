import { CorpusError } from '../errors.js';

/** What systems and tools leave in a folder that its owner thinks of as empty. No listing shows it. */
const LITTER =
  /(?:^|\/)(?:\.DS_Store|\._[^/]*|\.Trash[^/]*|\.Spotlight-V100|\.fseventsd|Thumbs\.db|desktop\.ini|\$RECYCLE\.BIN|System Volume Information|lost\+found|\.nfs[^/]*|\.snapshot|\.git(?:keep|ignore|attributes)?|\.keep|\.pagemill-(?:tmp|index))(?:\/|$)/;

export function isLitter(key: string): boolean {
  return LITTER.test(key);
}

/** Keys also come from a corpus's own files, which anyone may have edited. */
export function checkKey(key: string): string {
  if (/(?:^|[\\/])\.\.(?:[\\/]|$)|^[\\/]|\0/.test(key)) {
    throw new CorpusError('damaged', `the key ${JSON.stringify(key)} leads out of the corpus`);
  }
  return key;
}
