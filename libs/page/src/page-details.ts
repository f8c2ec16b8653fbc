import type { Extraction, Image, Link, Reading } from '@pagemill/extract';

/** What a remote caller may ask for beside the Markdown. Each costs a pass of its own. */
export const EXTRAS = ['links', 'images', 'text', 'html', 'outlinks'] as const;
export type Extra = (typeof EXTRAS)[number];

export interface PageDetails extends Pick<Extraction, 'format' | 'encoding' | 'limitations'> {
  links?: Link[];
  images?: Image[];
  text?: string;
  html?: string;
  /** The links of the whole page, navigation included. */
  outlinks?: string[];
}

/** As plain data, which can leave the thread and the process. */
export function detailsOf(reading: Extract<Reading, { kind: 'content' }>, extras: readonly Extra[]): PageDetails {
  const { extraction } = reading;
  const { format, encoding, limitations } = extraction;
  const makers = {
    links: () => extraction.links,
    images: () => extraction.images,
    text: extraction.text,
    html: extraction.html,
    outlinks: reading.outlinks,
  };
  return { format, encoding, limitations, ...Object.fromEntries(extras.map((name) => [name, makers[name]()])) };
}
