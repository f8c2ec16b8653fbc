import { unescape as percentDecode } from 'node:querystring';
import { digestOf } from './digest.js';

export const MARKER = 'pagemill.json';
export const DOCS = 'docs/';
export const CHANGES = 'changes/';
export const MANIFEST = 'manifest/';
export const MANIFEST_HEAD = 'manifest/head.json';
export const JOURNAL = 'journal/';
export const CLAIMS = 'claims/';
export const TAKEOVERS = 'claims/takeovers.json';
export const RUNS = 'runs/';
export const SOURCES = 'sources/';
export const STRAYS = 'strays/';
export const EXCLUSIONS = 'exclusions.json';
export const HISTORY = 'history/';
export const HISTORY_SETTINGS = 'history.json';
export const COPIES = 'copies/';
export const GONE = 'gone/';
export const RUN_ORDER = 'run-order.json';
export const DISTRUSTED_HOSTS = 'distrusted-hosts.json';
export const LABELS = 'labels.json';
export const GAPS = 'gaps.json';
export const ADOPTING = 'adopting.json';

/** Names that Windows keeps for devices, whatever follows the dot. */
const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/;
const PAGE_EXTENSION = /\.(?:s?html?|xhtml|php|aspx?|jsp|md|txt)$/i;

export function padded(count: number): string {
  return String(count).padStart(12, '0');
}

/** The number that a key's file name starts with; NaN for a file that is none of ours. */
export function numberOf(key: string): number {
  return Number(/\/(\d{12})(?:\.jsonl?)?$/.exec(key)?.[1]);
}

export function segmentKey(firstSeq: number): string {
  return `${CHANGES}${padded(firstSeq)}.jsonl`;
}

export function runFolder(run: string): string {
  return `${RUNS}${run.replace(/[^\w.-]|^\.|^$/g, '_')}/`;
}

export function sourceFolder(name: string): string {
  return `${SOURCES}${slugOf(name, 40) || 'source'}-${digestOf(name)}/`;
}

/** A document's key: lower-case ASCII that is safe on S3, Windows and case-blind disks. The URL is a normalised one. */
export function keyFor(url: string): string {
  const { host, pathname } = new URL(url);
  const slug = slugOf(percentDecode(pathname).replace(PAGE_EXTENSION, ''), 60) || 'index';
  return `${DOCS}${hostFolder(host)}/${slug}-${digestOf(url)}.md`;
}

function hostFolder(host: string): string {
  const name = host.slice(0, 80).replace(/[^a-z0-9.-]|^\.|\.$/g, '_') || '_';
  return DEVICE.test(name) ? `_${name}` : name;
}

function slugOf(text: string, length: number): string {
  const plain = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  const words = plain.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  return words.replace(/^-/, '').slice(0, length).replace(/-$/, '');
}
