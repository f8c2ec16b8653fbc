import { HashIndex, Slots, type Table } from '@pagemill/tables';
import type { Listed } from '../sources.js';

/** More than the lines of any part, of which release 0.1.0 wrote 20,000. */
export const SLOTS_PER_PART = 2 ** 15;

/** A part of a listing. Its lines are in the slots that its id gives it. */
export interface Part {
  id: number;
  source: string;
  /** Absent while it is altered and not yet stored. */
  key?: string;
  /** Its slots that have been used, and those that still are. */
  slots: number;
  size: number;
  hasMeta: boolean;
}

/** The URLs of all sources, by URL. */
export class ListedUrls {
  readonly lines: Slots;
  readonly slots: HashIndex;
  readonly #stored: Table<Part>;
  readonly #lastId: Table<number>;
  /** By id. */
  readonly parts = new Map<number, Part>();

  constructor(table: <Value>(name: string) => Table<Value>, seed: number) {
    this.lines = new Slots(table('listed'));
    this.slots = new HashIndex(table('listed-slots'), seed);
    this.#stored = table('parts');
    this.#lastId = table('last-part');
    for (const part of this.#stored.values()) this.parts.set(part.id, part);
  }

  find(url: string): { part: Part; slot: number; listed: Listed }[] {
    return this.slots.candidates(url).flatMap((slot) => {
      const part = this.parts.get(Math.floor(slot / SLOTS_PER_PART));
      const listed: Listed | null = part ? JSON.parse(this.lines.get(slot) ?? 'null') : null;
      return part && listed?.[0] === url ? [{ part, slot, listed }] : [];
    });
  }

  newPart(source: string): Part {
    const id = (this.#lastId.get('') ?? 0) + 1;
    this.#lastId.set('', id);
    const part = { id, source, slots: 0, size: 0, hasMeta: false };
    this.parts.set(id, part);
    return part;
  }

  free(url: string, slot: number): void {
    this.lines.set(slot, '');
    this.slots.remove(url, slot);
  }

  keep(part: Part): void {
    this.#stored.set(`${part.id}`, { ...part });
  }

  drop(part: Part): void {
    for (let slot = part.id * SLOTS_PER_PART; slot < part.id * SLOTS_PER_PART + part.slots; slot++) {
      const line = this.lines.get(slot);
      if (line) this.free(JSON.parse(line)[0], slot);
    }
    this.parts.delete(part.id);
    this.#stored.delete(`${part.id}`);
  }
}
