export interface ListEntry {
  html: string;
  /** A larger one nests in a smaller one. */
  depth: number;
  /** Where its list counts from, if that is numbered. An entry with another starts a new list. */
  start: number | undefined;
}

/** Writes a run of list items, which know only their depth, as nested HTML lists. */
export function nestedList(entries: ListEntry[]): string {
  const open: ListEntry[] = [];
  const end = ({ start }: ListEntry): string => (start === undefined ? '</li></ul>' : '</li></ol>');
  let html = '';
  for (const entry of entries) {
    let list = open.at(-1);
    while (
      list &&
      list.depth >= entry.depth &&
      (list.start !== entry.start || (list.depth > entry.depth && open.length > 1))
    ) {
      html += end(list);
      open.pop();
      list = open.at(-1);
    }
    if (list && list.depth >= entry.depth) {
      html += '</li>';
      open.pop();
    } else html += entry.start === undefined ? '<ul>' : `<ol start="${entry.start}">`;
    open.push(entry);
    html += `<li>${entry.html}`;
  }
  return html + open.reverse().map(end).join('');
}
