import { connect, isIPv4, type Socket } from 'node:net';

const NEXT_ATTEMPT_MS = 250;
/** Each attempt takes a file descriptor. With this many open, the next replaces the latest. */
export const ATTEMPTS_AT_ONCE = 2;
const REPLACE_AFTER_MS = 2000;

/** IPv4 first, then the families in turn. */
function interleaved(addresses: string[]): string[] {
  const ipv4 = addresses.filter((address) => isIPv4(address));
  const ipv6 = addresses.filter((address) => !isIPv4(address));
  return addresses.flatMap((_, index) => [ipv4[index], ipv6[index]]).filter(Boolean);
}

/**
 * Connects to whichever address answers first (RFC 8305). Node's `autoSelectFamily` drops each attempt as it starts
 * the next, and so never reaches a host that is more than 250 ms away. Rejects with the first attempt's error.
 */
export function connectToAny(addresses: string[], port: number, signal: AbortSignal): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const untried = interleaved(addresses);
    const [preferred] = untried;
    const attempts: Socket[] = [];
    let timer: NodeJS.Timeout | undefined;
    let cause: Error | undefined;

    function finish(winner?: Socket): void {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
      for (const socket of attempts.splice(0)) if (socket !== winner) socket.destroy();
      if (winner) resolve(winner);
      else reject(signal.reason ?? cause);
    }

    function giveUp(): void {
      finish();
    }

    function tryNext(): void {
      clearTimeout(timer);
      const host = untried.shift();
      if (!host && attempts.length === 0) finish();
      if (!host) return;
      if (attempts.length === ATTEMPTS_AT_ONCE) attempts.pop()?.destroy();
      const socket: Socket = connect({ host, port, noDelay: true }, () => finish(socket));
      attempts.push(socket);
      socket.on('error', (error) => {
        if (!attempts.includes(socket)) return;
        attempts.splice(attempts.indexOf(socket), 1);
        if (host === preferred || !cause) cause = error;
        tryNext();
      });
      if (untried.length === 0) return;
      timer = setTimeout(tryNext, attempts.length < ATTEMPTS_AT_ONCE ? NEXT_ATTEMPT_MS : REPLACE_AFTER_MS);
    }

    if (signal.aborted) return giveUp();
    signal.addEventListener('abort', giveUp);
    tryNext();
  });
}
