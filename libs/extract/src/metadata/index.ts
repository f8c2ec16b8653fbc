import type { Page } from '../scan/page.js';
import type { Metadata } from '../types.js';
import { findAuthor } from './author.js';
import type { Head } from './head.js';
import { readLinkedData } from './json-ld.js';
import { linesAround } from './lines.js';
import { findModified, findPublished } from './published.js';
import { siteInTitle, siteTest } from './site.js';
import type { Sources } from './sources.js';
import { findTitle } from './title.js';
import { languageTag, webUrl } from './values.js';

/** What a page says of itself. Its URLs may still be relative. */
export type Fields = Omit<Metadata, 'url' | 'hostname' | 'isCanonical'>;

const LANGUAGE_NAMES = ['content-language', 'og:locale', 'language', 'dc.language', 'dcterms.language'];
const SITE_NAMES = ['og:site_name', 'citation_journal_title'];
const DESCRIPTION_NAMES = ['og:description', 'twitter:description', 'description', 'dc.description'];
const IMAGE_NAMES = ['og:image', 'og:image:secure_url', 'og:image:url', 'twitter:image', 'twitter:image:src'];

export function readMetadata(page: Page, head: Head, kept: Uint8Array, url: URL): Metadata {
  const { jsonLd, html } = page.landmarks;
  const linked = readLinkedData(
    jsonLd.map((node) => page.textOf(node)),
    url.pathname,
  );
  const language =
    (html < 0 ? undefined : languageTag(page.attribute(html, 'lang') || page.attribute(html, 'xml:lang'))) ??
    languageTag(head.first(LANGUAGE_NAMES)) ??
    languageTag(linked.language);
  const declaredSite = head.first(SITE_NAMES) ?? linked.website ?? linked.publisher;
  const isSite = siteTest(url, [declaredSite, linked.publisher, linked.website]);
  const { title, heading } = findTitle({ page, head, linked, kept, isSite });
  const lines = linesAround(page, kept, heading);
  const sources: Sources = { page, head, linked, kept, url, language, heading, isSite, lines };
  const links = linkedResources(page);
  const sitename =
    (declaredSite?.includes('://') ? undefined : declaredSite) ??
    siteInTitle(head.title, isSite) ??
    head.first(['application-name']);
  const fields: Fields = {
    title,
    author: findAuthor(sources),
    date: findPublished(sources),
    modified: findModified(sources),
    description: linked.description ?? head.first(DESCRIPTION_NAMES),
    sitename,
    canonicalUrl: links.canonical ?? head.first(['og:url']),
    icon: links.icon ?? links.touchIcon,
    image: linked.image && !linked.image.includes('#') ? linked.image : (head.first(IMAGE_NAMES) ?? links.image),
    language,
  };
  return completeMetadata(fields, url, head.base);
}

/** Adds what the URL says, resolves the rest against `base`, and leaves out what is unknown. */
export function completeMetadata(fields: Fields, url: URL, base: string = url.href): Metadata {
  const canonical = webUrl(fields.canonicalUrl, base);
  const all: Metadata = {
    title: fields.title,
    author: fields.author,
    date: fields.date,
    modified: fields.modified,
    description: fields.description,
    sitename: fields.sitename,
    hostname: url.hostname || undefined,
    url: url.href,
    canonicalUrl: canonical?.href,
    isCanonical: canonical && canonical.href.split('#', 1)[0] === url.href.split('#', 1)[0],
    icon: webUrl(fields.icon, base)?.href,
    image: webUrl(fields.image, base)?.href,
    language: fields.language,
  };
  const known: Record<string, unknown> = {};
  for (const key in all) {
    const value = all[key as keyof Metadata];
    if (value !== undefined) known[key] = value;
  }
  return known as unknown as Metadata;
}

type Resources = Partial<Record<'canonical' | 'icon' | 'touchIcon' | 'image', string>>;

const RESOURCES = new Map<string, keyof Resources>([
  ['canonical', 'canonical'],
  ['icon', 'icon'],
  ['shortcut icon', 'icon'],
  ['icon shortcut', 'icon'],
  ['apple-touch-icon', 'touchIcon'],
  ['apple-touch-icon-precomposed', 'touchIcon'],
  ['image_src', 'image'],
]);

function linkedResources(page: Page): Resources {
  const resources: Resources = {};
  for (const node of page.landmarks.links) {
    const kind = RESOURCES.get(page.attribute(node, 'rel')?.trim().toLowerCase() ?? '');
    if (!kind || resources[kind]) continue;
    const href = page.attribute(node, 'href');
    if (href && !href.startsWith('data:') && !href.includes('{')) resources[kind] = href;
  }
  return resources;
}
