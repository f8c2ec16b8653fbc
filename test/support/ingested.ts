import { join } from 'node:path';
import { ingest, refresh } from '../../apps/cli/src/index.js';
import { scratchFolder } from './cli.js';
import { type Answer, editableSite, sitemap } from './editable-site.js';
import { feed } from './stored.js';

/** A site whose pages are listed in a sitemap, ingested into a new corpus. */
export async function ingested(pages: Record<string, Answer>, listed = Object.keys(pages), options = {}) {
  const site = await editableSite(pages);
  const list = (paths: string[]) => site.pages.set('/sitemap.xml', sitemap(paths.map(site.url)));
  list(listed);
  const here = { to: join(scratchFolder(), 'corpus'), allowPrivate: true };
  const first = await ingest(site.url('/sitemap.xml'), { ...here, hostRate: 0, ...options });
  const seq = feed(here.to).length;
  site.asked();
  return {
    first,
    site,
    list,
    here,
    to: here.to,
    news: () => feed(here.to, seq),
    again: (more = {}) => refresh({ ...here, ...more }),
  };
}
