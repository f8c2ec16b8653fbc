/** Roughly the size of a JSON value, without the cost of writing it out. */
export function estimateBytes(value: unknown): number {
  if (typeof value === 'string') return value.length + 8;
  let bytes = 8;
  if (typeof value === 'object' && value !== null)
    for (const part of Object.values(value)) bytes += estimateBytes(part);
  return bytes;
}
