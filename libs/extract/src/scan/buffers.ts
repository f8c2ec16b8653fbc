import { Columns } from './columns.js';
import { OpenElements } from './open-elements.js';
import { Source } from './source.js';

const mostSpare = 4;
/** A rare, huge page grows its buffers past what is worth holding on to. */
const mostSpareRows = 1 << 17;
const mostSpareBytes = 1 << 21;

const spare: PageBuffers[] = [];

/**
 * All the memory of one page. It has one owner at a time: the `Scanner` that took it, and then the `Page` that it made.
 * An owner that never gives it back only leaves it to the garbage collector.
 */
export class PageBuffers {
  readonly source: Source = new Source();
  readonly columns: Columns = new Columns();
  readonly openElements: OpenElements = new OpenElements();

  static take(): PageBuffers {
    return spare.pop() ?? new PageBuffers();
  }

  giveBack(): void {
    const { source, columns } = this;
    const rows = Math.max(columns.tags.length, columns.attributeHashes.length);
    if (spare.length >= mostSpare || rows > mostSpareRows || source.bytes.length > mostSpareBytes) return;
    source.clear();
    spare.push(this);
  }
}
