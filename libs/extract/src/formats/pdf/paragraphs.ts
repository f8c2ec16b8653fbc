import { splitWhere } from '../grouping.js';
import { type Body, BULLET, ITEM_NUMBER, type Paragraph, SECTION_NUMBER, SENTENCE_END } from './blocks.js';
import { endsShort, LEADER, type Line } from './lines.js';

const isItem = ({ text }: Line): boolean => BULLET.test(text) || ITEM_NUMBER.test(text);

/** Groups the lines of one column into paragraphs, list items and code, by their spacing, margins and fonts. */
export function paragraphsOf(lines: Line[], page: number, body: Body): Paragraph[] {
  // A few lines may overrun the margin.
  const margin = lines.map(({ right }) => right).sort((a, b) => b - a)[Math.floor(lines.length / 10)];
  const isCode = (line: Line): boolean =>
    line.monospace && !body.monospace && !(line.bold && line.size > body.size * 1.1);

  const starts = (line: Line, last: Line, group: Line[]): boolean => {
    const [first] = group;
    const drop = (line.baseline - last.baseline) / Math.max(line.size, last.size);
    if (isCode(first)) return !isCode(line) || drop > body.leading * 3.3;
    if (Math.abs(line.size - last.size) > last.size * 0.08 && !isCode(line) && !isCode(last)) return true;
    if (line.size > body.size * 1.14)
      return drop > Math.max(1.5, body.leading * 1.15) || SECTION_NUMBER.test(line.text) || line.bold !== last.bold;
    if (drop > body.leading * 1.15 || BULLET.test(line.text) || last.text.match(LEADER)) return true;
    const isShort = endsShort(last, line, margin);
    const isFinished = SENTENCE_END.test(last.text);
    const goesOn = !isFinished && /^\p{Ll}/u.test(line.text);
    if (isCode(line)) return isShort || isFinished;
    // A sentence may wrap just before a number.
    if (ITEM_NUMBER.test(line.text)) return isShort || isFinished || isItem(first) || line.text.startsWith('1');
    if (first.bold && last.bold && !line.runs[0].font.bold) return !goesOn || isShort;
    if (isShort) return !goesOn || line.left > last.left + line.size * 2;
    if (isItem(first)) return isFinished && line.left < first.left + 1;
    // A first line is indented, or hangs out.
    return isFinished && (group.length > 1 ? Math.abs(line.left - last.left) : line.left - last.left) > line.size * 0.8;
  };

  return splitWhere(lines, starts).map((group): Paragraph => {
    const [first] = group;
    const last = group[group.length - 1];
    const kind = isCode(first) ? 'code' : isItem(first) ? 'item' : 'text';
    return { kind, lines: group, page, isCut: last === lines.at(-1) && margin - last.right < last.size * 6 };
  });
}
