import type { DocumentContent } from '@pagemill/corpus';

/** A page may run to megabytes, which a browser lays out slowly. */
export const MAX_CHARACTERS = 200_000;

/** Named as in the frontmatter. */
export function fieldsOf(values: object): [name: string, value: string][] {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [
      name.replace(/[A-Z]/g, '-$&').toLowerCase(),
      typeof value === 'object' ? JSON.stringify(value) : `${value}`,
    ]);
}

/** What a diff compares: all but the fields that differ with every change. */
export function comparable({ metadata, meta, markdown }: DocumentContent): string {
  const fields = fieldsOf({ ...metadata, meta }).map(([name, value]) => `${name}: ${value}\n`);
  return `${fields.join('')}\n${markdown}\n`;
}
