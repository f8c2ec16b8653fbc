import { type Anchor, type BinaryFormat, pageAnchor } from '@pagemill/core';
import { ExtractError } from '../errors.js';
import { checkOutputSize } from '../limits.js';
import { parseDate } from '../metadata/dates.js';
import { completeMetadata } from '../metadata/index.js';
import { joinNames, namesIn } from '../metadata/names.js';
import { cleanValue, languageTag } from '../metadata/values.js';
import { once } from '../once.js';
import { followable } from '../outlinks.js';
import { transcribeInThread } from './isolation.js';
import { firstHeading } from './markdown.js';
import type { Content, Opened, ReadContext } from './reader.js';
import { renderWhole } from './views.js';

/** What programs write as the title when the author gave none. */
const MACHINE_TITLE =
  /^Microsoft \w+ - |\.(?:docx?|pdf|dvi|tex|indd|odt|pptx?|xlsx?|rtf|qxd|html?)$|^(?:about:blank|document\d*|slide 1|powerpoint presentation)$/i;

/** Has a binary file transcribed to HTML, and renders that as it would a page. */
export async function openTranscribed(format: BinaryFormat, bytes: Buffer, context: ReadContext): Promise<Opened> {
  const { parts, properties, urls, limitations } = await transcribeInThread(format, bytes, context.limits);
  const render = once(() =>
    parts
      .map(({ html, page }) => ({ page, rendering: renderWhole(html, context) }))
      .filter(({ rendering }) => rendering.markdown.trim() !== ''),
  );
  const outlinks = (): string[] =>
    followable(
      [...urls, ...render().flatMap(({ rendering }) => rendering.links.map(({ url }) => url))],
      context.url.href,
    );
  const content = (): Content => {
    const rendered = render();
    if (rendered.length === 0) throw new ExtractError('no-content', 'The file has no text');
    const markdown = checkOutputSize(rendered.map(({ rendering }) => rendering.markdown).join('\n\n'), context.limits);
    let line = 0;
    const anchors = rendered.flatMap(({ page, rendering }): Anchor[] => {
      const start = line;
      line += rendering.markdown.split('\n').length + 1;
      if (page) return [{ line: start, id: pageAnchor(page) }];
      return (rendering.anchors ?? []).map(({ line: own, id }) => ({ line: start + own, id }));
    });
    const title = cleanValue(properties.title);
    const fields = {
      title: title && !MACHINE_TITLE.test(title) ? title : firstHeading(markdown),
      author: joinNames(namesIn(cleanValue(properties.author))),
      date: parseDate(cleanValue(properties.date)),
      description: cleanValue(properties.description),
      language: languageTag(properties.language),
    };
    const forms = once(() => {
      const whole = renderWhole(parts.map(({ html }) => html).join(''), context);
      const links =
        whole.links.length > 0
          ? whole.links
          : outlinks()
              .sort()
              .map((url) => ({ text: url, url }));
      return { links, images: whole.images, text: () => whole.text(), html: () => whole.html() };
    });
    return {
      markdown,
      anchors,
      forms,
      metadata: completeMetadata(fields, context.url),
      extractor: format,
      limitations,
    };
  };
  return { noindex: false, outlinks, content };
}
