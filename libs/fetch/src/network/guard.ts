import { FetchError, failure } from '../fetched.js';
import { classifyAddress } from './address.js';

/** Returns the addresses that `host` was found at, and throws unless every one of them may be opened. */
export function checkAddresses(host: string, addresses: string[], allowPrivate: boolean): string[] {
  for (const address of addresses) {
    const kind = classifyAddress(address);
    if (kind === 'public' || (kind === 'private' && allowPrivate)) continue;
    const subject = host === address ? `${host} is` : `${host} resolves to ${address},`;
    const why =
      kind === 'private'
        ? 'a private address; set `allowPrivate` to fetch it'
        : 'a link-local, multicast or cloud metadata address, which is never fetched';
    throw new FetchError(failure('private-address', `${subject} ${why}`));
  }
  return addresses;
}
