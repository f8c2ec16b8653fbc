import { sortable, type Table } from './table.js';

const SLOTS_PER_BLOCK = 16;
const EMPTY_BLOCK = '\n'.repeat(SLOTS_PER_BLOCK);

const blockOf = (slot: number): number => Math.floor(slot / SLOTS_PER_BLOCK);

function startOfLine(block: string, slot: number): number {
  let start = 0;
  for (let before = slot % SLOTS_PER_BLOCK; before > 0; before--) start = block.indexOf('\n', start) + 1;
  return start;
}

/** Lines of text by number. Neighbours share a record, since a write costs about the same whatever its size. */
export class Slots {
  /** The block that was used last. */
  #last = { block: -1, text: EMPTY_BLOCK };
  #filling?: { block: number; lines: string[] };

  constructor(private readonly blocks: Table<never>) {}

  get(slot: number): string | undefined {
    const block = this.#read(blockOf(slot));
    const start = startOfLine(block, slot);
    return block.slice(start, block.indexOf('\n', start)) || undefined;
  }

  /** An empty line frees the slot. */
  set(slot: number, line: string): void {
    const block = this.#read(blockOf(slot));
    const start = startOfLine(block, slot);
    this.#write(blockOf(slot), block.slice(0, start) + line + block.slice(block.indexOf('\n', start)));
  }

  /** Sets many slots quickly, if they come in order. Call `endLoading` before anything else. */
  load(slot: number, line: string): void {
    const block = blockOf(slot);
    if (this.#filling?.block !== block) {
      this.endLoading();
      this.#filling = { block, lines: this.#read(block).split('\n') };
    }
    this.#filling.lines[slot % SLOTS_PER_BLOCK] = line;
  }

  endLoading(): void {
    if (this.#filling) this.#write(this.#filling.block, this.#filling.lines.join('\n'));
    this.#filling = undefined;
  }

  /** All, in order. A line may since have been replaced. */
  *lines(): Generator<string> {
    for (const block of this.blocks.texts()) for (const line of block.split('\n')) if (line) yield line;
  }

  #read(block: number): string {
    if (this.#last.block !== block) this.#last = { block, text: this.blocks.getText(sortable(block)) ?? EMPTY_BLOCK };
    return this.#last.text;
  }

  #write(block: number, text: string): void {
    this.#last = { block, text };
    if (text.length === SLOTS_PER_BLOCK) this.blocks.delete(sortable(block));
    else this.blocks.setText(sortable(block), text);
  }
}
