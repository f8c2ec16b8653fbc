import { createSocket } from 'node:dgram';
import { isIPv4 } from 'node:net';
import packet from 'dns-packet';

/** A name's addresses: none if there is no such name, and `'silence'` for no answer at all. */
export type Zone = (name: string, type: string) => string[] | 'silence' | 'failure';

export interface DnsServer {
  /** Makes pagemill ask this server, and no other. */
  env: { PAGEMILL_DNS_SERVERS: string; LOCALDOMAIN: string };
  /** Every name that was asked for its IPv4 addresses. */
  asked: string[];
  close(): Promise<void>;
}

const SERVER_FAILURE = 2;
const NO_SUCH_NAME = 3;

/** Starts a real DNS server on a loopback port. */
export async function serveDns(zone: Zone, { delayMs = 0, port = 0 } = {}): Promise<DnsServer> {
  const socket = createSocket({ type: 'udp4', recvBufferSize: 2 ** 22 });
  const asked: string[] = [];
  let isOpen = true;
  socket.on('message', (message, client) => {
    const { id, questions = [] } = packet.decode(message);
    const [{ name, type }] = questions;
    if (type === 'A') asked.push(name);
    const found = zone(name, type);
    if (found === 'silence') return;
    const code = found === 'failure' ? SERVER_FAILURE : found.length === 0 ? NO_SUCH_NAME : 0;
    const answers = (found === 'failure' ? [] : found)
      .map((data) => ({ name, type: isIPv4(data) ? ('A' as const) : ('AAAA' as const), ttl: 300, data }))
      .filter((answer) => answer.type === type);
    const flags = packet.RECURSION_DESIRED | packet.RECURSION_AVAILABLE | code;
    const reply = packet.encode({ type: 'response', id, flags, questions, answers });
    setTimeout(() => isOpen && socket.send(reply, client.port, client.address), delayMs);
  });
  await new Promise<void>((resolve) => socket.bind(port, '127.0.0.1', resolve));
  return {
    env: { PAGEMILL_DNS_SERVERS: `127.0.0.1:${socket.address().port}`, LOCALDOMAIN: '' },
    asked,
    close(): Promise<void> {
      isOpen = false;
      return new Promise((resolve) => socket.close(resolve));
    },
  };
}
