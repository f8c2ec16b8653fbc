import { REASONS, type Reason } from '@pagemill/core';
import type { Change, DocumentContent } from '@pagemill/corpus';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Pending, Prose } from '../answers.js';
import { useAnswer } from '../api.js';
import { moment } from '../format.js';
import { Empty, Panel } from '../panel.js';
import { to } from '../routes.js';
import { comparable, MAX_CHARACTERS } from './content.js';
import { Diff } from './diff.js';

interface ChangeDetail extends Change {
  reason?: Reason;
  before?: DocumentContent;
  after?: DocumentContent;
}

/** A line of a list that opens to the diff of change `seq`. */
export function Expandable({ seq, children }: { seq: number; children: ComponentChildren }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>{children}</summary>
        {isOpen && <LoadedChange seq={seq} />}
      </details>
    </li>
  );
}

export function ChangeRow({ change }: { change: ChangeDetail }): VNode {
  return (
    <Expandable seq={change.seq}>
      <Headline change={change} />
    </Expandable>
  );
}

export function ChangePage({ seq }: { seq: number }): VNode {
  const answer = useAnswer<ChangeDetail>(`changes/${seq}`);
  return (
    <Panel title={`Change ${seq}`}>
      <Pending answer={answer} />
      {answer.value && (
        <>
          <p>
            <Headline change={answer.value} />
          </p>
          <Details change={answer.value} />
        </>
      )}
    </Panel>
  );
}

function Headline({ change: { change, url, reason } }: { change: ChangeDetail }): VNode {
  // The table words these two for a page that was never stored.
  const meaning = reason && REASONS[reason].meaning.replace(', for a page that is not stored', '');
  return (
    <>
      <span class={`outcome ${change}`}>{change}</span> {url}{' '}
      {meaning && (
        <span class="note">
          <Prose text={`${reason}: ${meaning}`} />
        </span>
      )}
    </>
  );
}

function LoadedChange({ seq }: { seq: number }): VNode {
  const answer = useAnswer<ChangeDetail>(`changes/${seq}`);
  return answer.value ? <Details change={answer.value} /> : <Pending answer={answer} />;
}

function Details({ change: { change, seq, url, run, at, before, after } }: { change: ChangeDetail }): VNode {
  const isWhole = (before || change === 'added') && (after || change === 'removed');
  const textOf = (side?: DocumentContent): string => {
    if (!side) return '';
    const isCut = change !== 'changed' && side.markdown.length > MAX_CHARACTERS;
    return comparable(isCut ? { ...side, markdown: `${side.markdown.slice(0, MAX_CHARACTERS)}…` } : side);
  };
  return (
    <>
      <p class="links note">
        <span>{moment(Date.parse(at))}</span>
        <a href={to.change(seq)}>Change {seq}</a>
        <a href={to.document(url)}>The document</a>
        <a href={to.run(run)}>Run {run}</a>
      </p>
      {isWhole ? (
        <Diff before={textOf(before)} after={textOf(after)} />
      ) : (
        <Empty>
          <Prose text="The history does not have this version: it is older than `--keep-history`, or `remove` erased it." />
        </Empty>
      )}
    </>
  );
}
