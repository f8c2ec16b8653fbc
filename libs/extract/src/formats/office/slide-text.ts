import { findPath, type Relationship, relationshipId, textOf, type XmlElement } from '@pagemill/office';
import { escapeUTF8 } from 'entities';
import { splitWhere } from '../grouping.js';
import { type ListEntry, nestedList } from '../nested-list.js';

export type Relationships = Map<string | undefined, Relationship>;

const MARKUP = { b: 'strong', i: 'em', strike: 's' };

/** A shape's text as paragraphs and lists. `styles` are those that it inherits its bullets from, the nearest first. */
export function paragraphsOf(
  body: XmlElement | undefined,
  styles: (XmlElement | undefined)[],
  links: Relationships,
): string {
  const paragraphs = (body?.children ?? [])
    .filter((paragraph) => paragraph.name === 'p' && textOf(paragraph).trim() !== '')
    .map((paragraph): ListEntry & { isItem: boolean } => {
      const own = findPath(paragraph, 'pPr');
      const depth = Number(own?.attributes.lvl ?? 0);
      const bullet = [
        own,
        ...[findPath(body, 'lstStyle'), ...styles].map((style) => findPath(style, `lvl${depth + 1}pPr`)),
      ]
        .flatMap((properties) => properties?.children ?? [])
        .find(({ name }) => /^bu(?:None|Char|Blip|AutoNum)$/.test(name));
      const start = bullet?.name === 'buAutoNum' ? Number(bullet.attributes.startAt ?? 1) : undefined;
      return {
        html: inlinesOf(paragraph, links),
        depth,
        start,
        isItem: bullet !== undefined && bullet.name !== 'buNone',
      };
    });
  return splitWhere(paragraphs, (paragraph, previous) => !paragraph.isItem || !previous.isItem)
    .map((group) => (group[0].isItem ? nestedList(group) : `<p>${group[0].html}</p>`))
    .join('');
}

function inlinesOf(paragraph: XmlElement, links: Relationships): string {
  return paragraph.children
    .map((run) => {
      if (run.name === 'br') return '<br>';
      const properties = findPath(run, 'rPr');
      let html = escapeUTF8(textOf(run));
      for (const [attribute, tag] of Object.entries(MARKUP)) {
        if (/^(?:1|true|sngStrike|dblStrike)$/.test(properties?.attributes[attribute] ?? ''))
          html = `<${tag}>${html}</${tag}>`;
      }
      const rise = Number.parseInt(properties?.attributes.baseline ?? '', 10);
      if (rise) html = rise > 0 ? `<sup>${html}</sup>` : `<sub>${html}</sub>`;
      const link = links.get(relationshipId(findPath(properties, 'hlinkClick')));
      return link?.type === 'hyperlink' ? `<a href="${escapeUTF8(link.target)}">${html}</a>` : html;
    })
    .join('');
}
