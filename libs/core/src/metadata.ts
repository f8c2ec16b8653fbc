/** What a page says of itself. What is unknown is absent. */
export interface Metadata {
  title?: string;
  /** Names joined by `; `. */
  author?: string;
  /** ISO 8601. */
  date?: string;
  /** The date of the last change, in ISO 8601. */
  modified?: string;
  description?: string;
  sitename?: string;
  hostname?: string;
  url: string;
  canonicalUrl?: string;
  isCanonical?: boolean;
  icon?: string;
  image?: string;
  language?: string;
}
