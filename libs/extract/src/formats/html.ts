import { limitationsOf } from '../limitations.js';
import { declaredBodyOf } from '../metadata/declared-body.js';
import { readHead } from '../metadata/head.js';
import { readMetadata } from '../metadata/index.js';
import { outlinksOf } from '../outlinks.js';
import { refreshOf } from '../refresh.js';
import { renderMarkdown } from '../render/index.js';
import type { Page } from '../scan/page.js';
import { applySelectors, emptyScopeError } from '../scope.js';
import { select } from '../select/select.js';
import { emptyPageError, findWall } from '../walls/walls.js';
import { readWithReadability } from './readability.js';
import type { Content, Opened, ReadContext } from './reader.js';

/** Our own stages take linear time, so below this size a look at the clock afterwards is enough. */
const WATCHED_BYTES = 4 << 20;

/** `content` reads the page, so call it before the page is released. */
export function openHtml(page: Page, context: ReadContext): Opened {
  const { url, settings, limits, deadline } = context;
  const inTime = <Value>(work: () => Value): Value =>
    page.bytes.length > WATCHED_BYTES ? deadline.enforce(work) : work();
  const head = readHead(page, url);
  const refresh = refreshOf(page, context.refresh, url, head.base);

  const content = (): Content => {
    const wall = findWall(page, head, refresh);
    if (wall && (wall.wall !== 'script-only' || declaredBodyOf(page, undefined, url).length === 0)) throw wall;
    const scoped = applySelectors(page, context);
    const { scope } = scoped;
    const selection = inTime(() => select(scoped.page, { url: url.href, linkDensity: settings.linkDensity, scope }));
    const kept = scoped.onWholePage(selection.kept);
    const metadata = inTime(() => readMetadata(page, head, kept, url));
    // The declared body could bring back what a selector has left out.
    const appended = scope || scoped.page !== page ? [] : declaredBodyOf(page, kept, url);
    const rendering = settings.readability
      ? readWithReadability(scoped.page, scope, head.base, context)
      : inTime(() =>
          renderMarkdown(scoped.page, selection, {
            baseUrl: head.base,
            maxOutputBytes: limits.maxOutputBytes,
            appended,
          }),
        );
    const { markdown, anchors } = rendering;
    if (markdown.trim() === '') throw emptyScopeError(scoped, page, context) ?? emptyPageError(page);
    const extractor = settings.readability ? 'readability' : 'pagemill';
    return {
      markdown,
      anchors,
      forms: () => rendering,
      metadata,
      extractor,
      limitations: limitationsOf(page, markdown),
    };
  };
  return { noindex: head.noindex, outlinks: outlinksOf(page, head, refresh), content };
}
