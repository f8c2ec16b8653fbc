// Writes docs/reasons.md from the table of reasons: npx tsx scripts/reasons-page.ts
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { REASONS, type ReasonRow } from '@pagemill/core';

const INTRODUCTION = `# Reasons

Each URL that is \`failed\`, \`skipped\` or \`removed\` has one of these reasons. \`pagemill status --failures\` lists a run's
failed URLs, and \`pagemill retry --reason REASON\` tries them again, with any option that you change. A stored document
is kept, unless its reason is marked † or listed under Removed: see [removal](runs.md#removal). A reason marked ↻ gets
three attempts in a run.
`;
const HEADINGS: Record<ReasonRow['outcome'], string> = { failed: 'Failed', skipped: 'Skipped', removed: 'Removed' };

function line([name, { removes, retried, meaning, cure = '' }]: [string, ReasonRow]): string {
  return `| \`${name}\`${removes ? ' †' : ''}${retried ? ' ↻' : ''} | ${meaning} | ${cure} |\n`;
}

export function reasonsPage(): string {
  const sections = Object.entries(HEADINGS).map(([outcome, heading]) => {
    const rows = Object.entries(REASONS).filter(([, row]) => row.outcome === outcome);
    return `## ${heading}\n\n| reason | meaning | cure |\n|---|---|---|\n${rows.map(line).join('')}`;
  });
  return [INTRODUCTION, ...sections].join('\n');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(new URL('../docs/reasons.md', import.meta.url), reasonsPage());
}
