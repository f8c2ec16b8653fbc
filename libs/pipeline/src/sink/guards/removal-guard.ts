import type { Scratch } from '@pagemill/tables';
import { isConfirmed, type Sizes } from './scope.js';

/** Removals are held where they would take more than this many documents and more than this share of them. */
const FEW = 10;
const SHARE = 1 / 5;
/** They are held too where a small host would lose at least so many, and nearly all that it has. */
const SEVERAL = 3;
const NEARLY_ALL = 4 / 5;

const isMassLoss = (count: number, size: number): boolean => count > FEW && count > size * SHARE;

/** From how many documents each host would lose: why a host's removals are held, if they are. */
export function holdRemovals(
  losses: Iterable<[host: string, count: number]>,
  sizes: Sizes,
  scratch: Scratch,
  confirmed?: string[],
): (host: string) => string | undefined {
  const holds = scratch.table<string>();
  // One large host's bad night, or its confirmed end, says nothing of the others.
  const rest = { hosts: scratch.list<string>(), count: 0, size: sizes.corpus };
  for (const [host, count] of losses) {
    const size = sizes.ofHost(host);
    if (isConfirmed(confirmed, host)) {
      rest.size -= size;
      continue;
    }
    const isMass = isMassLoss(count, size);
    if (isMass || (count >= SEVERAL && count >= size * NEARLY_ALL)) {
      const advice = `if that is right, run again with \`confirmRemovals\` ${host}`;
      holds.set(host, `${count} of the ${size} documents of ${host} would go; ${advice}`);
    }
    if (isMass) {
      rest.size -= size;
    } else {
      rest.hosts.push(host);
      rest.count += count;
    }
  }
  if (!isMassLoss(rest.count, rest.size)) return (host) => holds.get(host);
  const all = `${rest.count} documents of ${rest.hosts.length} hosts would go, of ${sizes.corpus} in the corpus`;
  for (const host of rest.hosts) {
    holds.set(host, `${all}; if that is right, run again with \`confirmRemovals\` ${host}, or '*' for every host`);
  }
  return (host) => holds.get(host);
}
