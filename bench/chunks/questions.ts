import { DomUtils, parseDocument } from 'htmlparser2';

type Element = ReturnType<typeof DomUtils.findAll>[number];

export interface Question {
  url: string;
  query: string;
  /** A chunk of that page answers if its `lettersOf` hold this. */
  answer: string;
}

const WORDS_ASKED = 3;
const isHeading = ({ name }: Element): boolean => /^h[1-6]$/.test(name);

export function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/**
 * A question for each definition and section of a page: its name, with a few words of one sentence that describes it.
 * They come from the HTML, so they owe nothing to either splitter.
 */
export function questionsOf(url: string, html: string, random: () => number): Question[] {
  const pick = <Item>(items: Item[]): Item | undefined => items.splice(Math.floor(random() * items.length), 1)[0];
  const described = new Map<Element, string[]>();
  let heading: Element | undefined;
  for (const element of DomUtils.findAll(() => true, parseDocument(html).children)) {
    if (isHeading(element) && !/^(?:note|tip|warning|caution|important)$/i.test(DomUtils.textContent(element)))
      heading = element;
    const owner = element.name === 'p' ? (termOver(element) ?? heading) : undefined;
    if (!owner) continue;
    const sentences = DomUtils.textContent(element).split(/(?<=[.!?])\s+/);
    described.set(owner, [...(described.get(owner) ?? []), ...sentences.filter((each) => wordsOf(each).length >= 6)]);
  }
  return [...described].flatMap(([owner, sentences]) => {
    const name = DomUtils.textContent(owner).split('(')[0].replace(/[¶#]/g, '').trim();
    const sentence = pick(sentences);
    if (!name || !sentence) return [];
    const words = wordsOf(sentence);
    const asked = Array.from({ length: WORDS_ASKED }, () => pick(words));
    return { url, query: [name, ...asked].join(' '), answer: lettersOf(sentence) };
  });
}

function wordsOf(sentence: string): string[] {
  return [...new Set(sentence.match(/\p{L}{4,}/gu))];
}

function termOver(paragraph: Element): Element | undefined {
  for (let outer = paragraph.parent; outer; outer = outer.parent) {
    if ('name' in outer && outer.name === 'dd') return DomUtils.prevElementSibling(outer) ?? undefined;
  }
  return undefined;
}
