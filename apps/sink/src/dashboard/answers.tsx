import { inFlags } from '@pagemill/core';
import type { VNode } from 'preact';
import type { Answer, List } from './api.js';
import { Empty } from './panel.js';

/** Text of pagemill's own, whose options and backticks become code. */
export function Prose({ text }: { text: string }): VNode {
  const parts = inFlags(text).split(/`([^`]+)`|(?<=^|\s)(--[a-z][a-z-]*)/);
  return <>{parts.map((part, index) => (index % 3 && part ? <code key={part}>{part}</code> : part))}</>;
}

/** Stands in for an answer that has not come, or is an error. */
export function Pending({ answer: { value, error } }: { answer: Answer<unknown> }): VNode | null {
  if (!error) return value === undefined ? <Empty>Loading…</Empty> : null;
  return (
    <p class="empty" role="alert">
      <Prose text={error.message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1))} />
    </p>
  );
}

/** Follows a list's items. */
export function ListEnd({ list, empty }: { list: List<unknown>; empty: string }): VNode {
  return (
    <>
      <Pending answer={list} />
      {list.value?.length === 0 && !list.more && <Empty>{empty}</Empty>}
      {list.more && (
        <button type="button" class="button more" disabled={list.isLoading} onClick={list.more}>
          Show more
        </button>
      )}
    </>
  );
}
