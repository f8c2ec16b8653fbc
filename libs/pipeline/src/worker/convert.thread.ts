import { type Conversion, type Converted, convert } from './convert.js';

/** One page after another, so that only one is held at its full size. */
export default async function convertBatch(conversions: Conversion[]): Promise<(Converted | undefined)[]> {
  const results: (Converted | undefined)[] = [];
  for (const conversion of conversions) results.push(await convert(conversion));
  return results;
}

/** Answers once the thread has loaded the extractor. */
export function ready(): void {}
