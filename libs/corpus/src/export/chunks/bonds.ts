import type { MarkdownBlock } from '../markdown-blocks.js';

const LONGEST_LABEL = 400;
const ALL_BOLD_OR_CODE = /^(?:\*\*[^*]+\*\*|`[^`]+`)[:：]?$/;
/** Such as `*class* pathlib.Path(*segments*)` or `int main(void)`. */
const SIGNATURE = /^(?:\S+ ){0,3}[^\s(\]]+\(.*\)[`*]*(?: ?(?:→|->|:) .+)?$/;
const ENDS_IN_COLON = /[:：][*_]*$/;
const ENDS_A_SENTENCE = /[.!?。！？][*_`)"”]*$/;
const NUMBERED_CAPTION = /^[*_]*\p{L}+\s?\d/u;

/** A term, a signature or a bold line: it names what follows, as a heading does. */
export function isLabel({ kind, source }: MarkdownBlock): boolean {
  return (
    kind === 'paragraph' && source.length <= LONGEST_LABEL && (ALL_BOLD_OR_CODE.test(source) || SIGNATURE.test(source))
  );
}

/** Whether `block` says little without the `next` one. */
export function leadsInto(previous: MarkdownBlock | undefined, block: MarkdownBlock, next: MarkdownBlock): boolean {
  if (next.kind === 'heading') return false;
  // Code straight under a heading is a signature or a synopsis.
  if (block.kind === 'fence')
    return previous?.kind === 'heading' && next.kind === 'paragraph' && next.line - block.line <= 8;
  if (block.kind !== 'paragraph') return false;
  const ending = block.source.slice(-8);
  if (ENDS_IN_COLON.test(ending) || isLabel(block)) return true;
  if (next.kind === 'table' && NUMBERED_CAPTION.test(block.source)) return true;
  return (next.kind === 'list' || next.kind === 'fence' || next.kind === 'table') && !ENDS_A_SENTENCE.test(ending);
}
