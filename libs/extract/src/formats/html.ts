import { ExtractError } from '../errors.js';
import { limitationsOf } from '../limitations.js';
import { declaredBodyOf } from '../metadata/declared-body.js';
import { readHead } from '../metadata/head.js';
import { readMetadata } from '../metadata/index.js';
import { outlinksOf } from '../outlinks.js';
import { refreshOf } from '../refresh.js';
import { renderMarkdown } from '../render/index.js';
import type { Page } from '../scan/page.js';
import { select } from '../select/select.js';
import { compileSelector } from '../selector.js';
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
  const findMatches = settings.selector === undefined ? undefined : compileSelector(settings.selector);
  const head = readHead(page, url);
  const refresh = refreshOf(page, context.refresh, url, head.base);

  const scopeOf = (): number[] | undefined => {
    if (!findMatches) return undefined;
    const scope = deadline.enforce(() => findMatches(page));
    if (scope.length === 0) throw new ExtractError('no-content', `The selector "${settings.selector}" matches nothing`);
    return scope;
  };

  const content = (): Content => {
    const wall = findWall(page, head, refresh);
    if (wall && (wall.wall !== 'script-only' || declaredBodyOf(page, undefined, url).length === 0)) throw wall;
    const scope = scopeOf();
    const selection = inTime(() => select(page, { url: url.href, linkDensity: settings.linkDensity, scope }));
    const metadata = inTime(() => readMetadata(page, head, selection.kept, url));
    const appended = scope ? [] : declaredBodyOf(page, selection.kept, url);
    const rendering = settings.readability
      ? readWithReadability(page, scope, head.base, context)
      : inTime(() =>
          renderMarkdown(page, selection, { baseUrl: head.base, maxOutputBytes: limits.maxOutputBytes, appended }),
        );
    const { markdown, anchors } = rendering;
    if (markdown.trim() === '') {
      throw scope
        ? new ExtractError('no-content', `The selector "${settings.selector}" matches no visible content`)
        : emptyPageError(page);
    }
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
