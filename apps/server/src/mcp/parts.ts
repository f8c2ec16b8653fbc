/** About 5,000 tokens of English, which clients take without cutting. */
const PART_LENGTH = 20_000;

/** Cuts a text between paragraphs where it can, else between lines. Joined, the parts are the text. */
export function splitIntoParts(text: string, length = PART_LENGTH): string[] {
  const parts: string[] = [];
  let start = 0;
  while (text.length - start > length) {
    const window = text.slice(start, start + length);
    const breaks = ['\n\n', '\n', ' '].map((mark) => window.lastIndexOf(mark) + mark.length);
    const size = breaks.find((end) => end > length / 2) ?? (/[\ud800-\udbff]$/.test(window) ? length - 1 : length);
    parts.push(window.slice(0, size));
    start += size;
  }
  return [...parts, text.slice(start)];
}
