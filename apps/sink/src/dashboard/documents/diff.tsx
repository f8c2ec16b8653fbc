import { diffWordsWithSpace, structuredPatch } from 'diff';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { Empty } from '../panel.js';

const LINES_TIMEOUT_MS = 2000;
const WORDS_TIMEOUT_MS = 20;
const MAX_BLOCKS = 1000;

interface Block {
  /** As in a unified diff. */
  sign: string;
  text: string;
}

/** The changed lines and their neighbours, in runs of one sign. Nothing where the texts differ too much. */
function blocksOf(before: string, after: string): Block[] | undefined {
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, timeout: LINES_TIMEOUT_MS });
  return patch?.hunks.flatMap(({ lines }) => {
    const blocks: Block[] = [{ sign: '@', text: '…' }];
    for (const line of lines) {
      const last = blocks[blocks.length - 1];
      if (last.sign === line[0]) last.text += `\n${line.slice(1)}`;
      else blocks.push({ sign: line[0], text: line.slice(1) });
    }
    return blocks;
  });
}

/** A paragraph is one line of Markdown, so the words that differ are marked within it. */
function marked({ text }: Block, counterpart?: Block): ComponentChildren {
  const words = counterpart && diffWordsWithSpace(text, counterpart.text, { timeout: WORDS_TIMEOUT_MS });
  if (!words) return text;
  return words
    .filter(({ added }) => !added)
    .map(({ value, removed }) => (removed ? <mark key={value}>{value}</mark> : value));
}

function show(block: Block, index: number, blocks: Block[]): VNode {
  const [previous, next] = [blocks[index - 1], blocks[index + 1]];
  if (block.sign === '-') return <del>{marked(block, next?.sign === '+' ? next : undefined)}</del>;
  if (block.sign === '+') return <ins>{marked(block, previous.sign === '-' ? previous : undefined)}</ins>;
  return <div class={block.sign === '@' ? 'hunk' : undefined}>{block.text}</div>;
}

/** Each text is empty, or ends in a line break. */
export function Diff({ before, after }: { before: string; after: string }): VNode {
  return useMemo(() => {
    const blocks = blocksOf(before, after);
    if (!blocks) return <Empty>The two versions differ too much to compare.</Empty>;
    if (blocks.length === 0) return <Empty>Its text and fields are the same. Its sources or anchors changed.</Empty>;
    return (
      <div class="diff">
        {blocks.slice(0, MAX_BLOCKS).map(show)}
        {blocks.length > MAX_BLOCKS && <div class="hunk">There are more differences than these.</div>}
      </div>
    );
  }, [before, after]);
}
