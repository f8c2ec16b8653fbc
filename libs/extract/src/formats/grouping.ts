/** Cuts a list before each item for which `starts` holds. */
export function splitWhere<Item>(
  items: Item[],
  starts: (item: Item, previous: Item, group: Item[]) => boolean,
): Item[][] {
  const groups: Item[][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && !starts(item, group[group.length - 1], group)) group.push(item);
    else groups.push([item]);
  }
  return groups;
}

export function tally<Key>(keys: Iterable<Key>): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** The value that most of the text has. */
export function commonest<Item extends { text: string }, Value>(items: Item[], read: (item: Item) => Value): Value {
  const lengths = new Map<Value, number>();
  for (const item of items) lengths.set(read(item), (lengths.get(read(item)) ?? 0) + item.text.length);
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The share of the text that passes a test. */
export function shareOf<Item extends { text: string }>(items: Item[], test: (item: Item) => boolean): number {
  let [passing, all] = [0, 0];
  for (const item of items) {
    all += item.text.length;
    if (test(item)) passing += item.text.length;
  }
  return passing / (all || 1);
}
