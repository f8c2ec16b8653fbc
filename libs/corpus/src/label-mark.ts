/** Spares a run the look at every document's sources and `meta`. Release 0.1.0 left no mark, and a repair takes it away. */
import { orDamage } from './errors.js';
import { readJson, toJson } from './json.js';
import { LABELS } from './layout.js';
import type { Store } from './port.js';
import type { Writer } from './writer-port.js';

/** Whether every document has the label that it is due, but for what unfinished runs have yet to put right. */
export async function areLabelsCurrent(store: Store): Promise<boolean> {
  const mark = await orDamage(readJson<{ current?: boolean } | null>(store, LABELS));
  return (mark as { current?: boolean } | undefined)?.current === true;
}

export function markLabels(writer: Pick<Writer, 'saveFile'>, current: boolean): void {
  writer.saveFile(LABELS, toJson({ current }));
}
