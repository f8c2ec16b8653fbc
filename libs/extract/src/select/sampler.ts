import { hiddenFlags, type Page } from '../scan/page.js';
import { Tag } from '../scan/tags.js';
import type { Block } from './block.js';
import type { IntList } from './int-list.js';
import { sampledWords, TextMeter } from './text.js';

/** Enough for a full stop, a closing quote and an entity. */
const endingBytes = 16;
const noLimit = 1 << 30;

/** Measures blocks one after another. Of a long one it reads the opening words and the end, and estimates the rest. */
export class TextSampler {
  /** Of the block so far. */
  chars = 0;
  private readonly opening: TextMeter;
  private readonly meter = new TextMeter(noLimit);
  /** The last text that was not read. */
  private skippedStart = 0;
  private skippedStop = 0;
  /** By the hash of their opening words, the long blocks that no other opens like; null once another does. */
  private readonly longBlocks = new Map<number, Block | null>();

  constructor(
    private readonly page: Page,
    private readonly flags: Uint8Array,
    private readonly wordHashes: IntList,
  ) {
    this.opening = new TextMeter(sampledWords, wordHashes);
  }

  get isFull(): boolean {
    return this.opening.isFull;
  }

  /** Returns the characters that a text node adds. */
  add(node: number): number {
    const { opening, page } = this;
    const before = opening.chars;
    const stop = page.columns.stops[node];
    const at = opening.read(page.bytes, page.columns.offsets[node], stop);
    const chars = opening.chars - before + (at < stop ? this.skip(at, stop) : 0);
    this.chars += chars;
    return chars;
  }

  /** Writes the measures of its text to a block, and starts on the next. */
  finish(block: Block): void {
    const { opening } = this;
    block.chars = this.chars;
    block.words = opening.words;
    block.labelWords = opening.labelWords;
    block.sentences = opening.sentences;
    block.ending = opening.ending;
    block.textHash = opening.hash >> 2;
    block.hashedChars = opening.chars;
    block.wordsStop = this.wordHashes.length;
    if (opening.isFull) this.finishLong(block);
    opening.reset();
    this.chars = this.skippedStart = this.skippedStop = 0;
  }

  private skip(start: number, stop: number): number {
    const { bytes } = this.page;
    const { chars, words, extraBytes } = this.opening;
    while (start < stop && bytes[start] <= 32) start++;
    while (start < stop && bytes[stop - 1] <= 32) stop--;
    if (start === stop) return 0;
    this.skippedStart = start;
    this.skippedStop = stop;
    return Math.ceil(((stop - start) * chars) / (chars + words + extraBytes)) | 0;
  }

  private finishLong(block: Block): void {
    const { meter, longBlocks, skippedStop } = this;
    meter.reset();
    meter.read(this.page.bytes, Math.max(this.skippedStart, skippedStop - endingBytes), skippedStop);
    block.ending = meter.ending;
    block.words = Math.round((block.words * block.chars) / block.hashedChars) | 0;
    if (block.isMenu) return;
    // Only blocks that open alike need their whole texts to be told apart.
    const alike = longBlocks.get(block.textHash);
    longBlocks.set(block.textHash, alike === undefined ? block : null);
    if (alike) this.hashWhole(alike);
    if (alike !== undefined) this.hashWhole(block);
  }

  private hashWhole(block: Block): void {
    const { meter, page, flags } = this;
    const { tags, offsets, stops } = page.columns;
    meter.reset();
    for (let node = block.start; node < block.stop; node++)
      if (tags[node] === Tag.Text && !(flags[node] & hiddenFlags)) meter.read(page.bytes, offsets[node], stops[node]);
    block.textHash = meter.hash >> 2;
    block.hashedChars = meter.chars;
  }
}
