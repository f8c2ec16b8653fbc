import type { Paged } from '@pagemill/corpus';
import { useEffect, useState } from 'preact/hooks';
import { type Query, withQuery } from './routes.js';

/** Both are absent while it loads. */
export interface Answer<Value> {
  value?: Value;
  error?: { code: string; message: string };
}

export interface List<Item> extends Answer<Item[]> {
  /** Absent at the end. */
  more?(): void;
  isLoading: boolean;
}

const LATER_PAGE_SIZE = 200;

async function ask<Value>(address: string): Promise<Answer<Value>> {
  try {
    const response = await fetch(`api/${address}`);
    const body = await response.json();
    return response.ok ? { value: body } : { error: body.error };
  } catch {
    return { error: { code: 'unreachable', message: 'the server doesn’t answer' } };
  }
}

export function useAnswer<Value>(path: string, query: Query = {}): Answer<Value> {
  const address = withQuery(path, query);
  const [answers, setAnswers] = useState<Record<string, Answer<Value>>>({});
  useEffect(() => {
    let isWanted = true;
    void ask<Value>(address).then((answer) => isWanted && setAnswers({ [address]: answer }));
    return () => {
      isWanted = false;
    };
  }, [address]);
  return answers[address] ?? {};
}

/** A paged route, as one list that grows on demand. */
export function useList<Item>(path: string, query: Query = {}): List<Item> {
  const first = useAnswer<Paged<Item>>(path, query);
  const [grown, setGrown] = useState<Answer<Paged<Item>> & { from: unknown; isLoading?: boolean }>();
  const { value, error, isLoading = false } = grown?.from === first ? grown : { ...first, isLoading: false };
  async function more(before: Paged<Item>): Promise<void> {
    setGrown({ from: first, value: before, isLoading: true });
    const later = await ask<Paged<Item>>(withQuery(path, { ...query, cursor: before.next, limit: LATER_PAGE_SIZE }));
    const whole = later.value ? { ...later.value, items: [...before.items, ...later.value.items] } : before;
    setGrown({ from: first, value: whole, error: later.error });
  }
  return { value: value?.items, error, isLoading, more: value?.next ? () => void more(value) : undefined };
}
