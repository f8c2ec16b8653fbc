import { compile } from 'css-select';
import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { parseDocument } from 'htmlparser2';
import type { ManualPage } from '../manuals.js';
import { wordsOf } from './scores.js';

type Role = 'content' | 'optional' | 'outside';

/** A run of a page's text, as letters and digits alone. */
export interface Passage {
  role: Role;
  isCode: boolean;
  letters: string;
}

export interface ManualScore {
  /** Shares of the content, and of the output. */
  missing: number;
  outside: number;
  missingCode: number;
  isRight: boolean;
}

const inlineTags = new Set('a abbr acronym b big cite code dfn em i kbd samp small span strong tt u var'.split(' '));
const unshown = compile('head, script, style, template, svg, select');
const alwaysOptional = 'button, noscript, [hidden], .hidden, [style*="display:none"], [style*="display: none"]';
/** Texts are compared in overlapping runs of this many letters, so that it does not matter where spaces fall. */
const runLetters = 4;

export function lettersOf(text: string): string {
  return wordsOf(text).join('');
}

/** The page's text by its generator's marks. It is read with the stock parser, and nothing of the extractor. */
export function passagesOf({ manual, html }: ManualPage): Passage[] {
  const rules = [
    { from: 'content', to: 'outside', matches: compile(manual.navigation ?? ':not(*)') },
    { from: undefined, to: 'optional', matches: compile(manual.optional ?? ':not(*)') },
    { from: 'content', to: 'optional', matches: compile(alwaysOptional) },
    { from: 'outside', to: 'content', matches: compile(manual.content) },
  ] as const;
  const roleOf = (element: Element, outer: Role): Role =>
    rules.find(({ from = outer, matches }) => from === outer && matches(element))?.to ?? outer;
  const passages: Passage[] = [];
  let open: Passage | undefined;
  const visit = (node: AnyNode, role: Role, isCode: boolean): void => {
    if (isText(node)) {
      if (open?.role !== role) {
        open = { role, isCode, letters: '' };
        passages.push(open);
      }
      open.letters += lettersOf(node.data);
    } else if (isTag(node) && !unshown(node)) {
      const own = roleOf(node, role);
      if (!inlineTags.has(node.name)) open = undefined;
      for (const child of node.children) visit(child, own, isCode || node.name === 'pre');
      if (!inlineTags.has(node.name)) open = undefined;
    }
  };
  for (const node of parseDocument(html, { recognizeSelfClosing: true }).children) visit(node, 'outside', false);
  return passages.filter(({ letters }) => letters !== '');
}

function* runsOf(letters: string): Generator<string> {
  for (let at = 0; at + runLetters <= letters.length; at++) yield letters.slice(at, at + runLetters);
}

/** A page is right when no code block and under 1% of its text is missing, and under 3% comes from outside. */
export function scoreManualPage(passages: Passage[], text: string): ManualScore {
  const output = lettersOf(text);
  const unclaimed = new Map<string, number>();
  for (const run of runsOf(output)) unclaimed.set(run, (unclaimed.get(run) ?? 0) + 1);
  const claim = (role: Role): { found: number; all: number } => {
    const counts = { found: 0, all: 0 };
    for (const { letters } of passages.filter((passage) => passage.role === role)) {
      // A few letters in common are chance: of the rest of the page, only whole passages count.
      if (role !== 'content' && !output.includes(letters)) continue;
      for (const run of runsOf(letters)) {
        const left = unclaimed.get(run) ?? 0;
        counts.all++;
        if (left > 0) counts.found++;
        unclaimed.set(run, left - 1);
      }
    }
    return counts;
  };
  const content = claim('content');
  claim('optional');
  const outside = claim('outside').found / (output.length || 1);
  const missing = 1 - (content.found + 1) / (content.all + 1);
  const missingCode = passages.filter(
    ({ role, isCode, letters }) => role === 'content' && isCode && !output.includes(letters),
  ).length;
  return { missing, outside, missingCode, isRight: missingCode === 0 && missing < 0.01 && outside < 0.03 };
}
