import ipaddr from 'ipaddr.js';

/** `private` addresses are opened only on request; `forbidden` ones never. */
type AddressClass = 'public' | 'private' | 'forbidden';

const FORBIDDEN_RANGES = new Set(['linkLocal', 'multicast', 'broadcast']);

/** Cloud metadata services that lie outside the link-local ranges: AWS, Google, Alibaba, Azure and Oracle. */
const METADATA_SERVICES = new Set([
  'fd00:ec2::254',
  'fd00:ec2::23',
  'fd20:ce::254',
  '100.100.100.200',
  '168.63.129.16',
  '192.0.0.192',
]);

/** Classifies an IP address in any spelling. What is not an address at all is `forbidden`. */
export function classifyAddress(text: string): AddressClass {
  const bare = text.replace(/^\[|\]$/g, '').replace(/%.*/, '');
  if (!ipaddr.isValid(bare)) return 'forbidden';
  const parsed = ipaddr.parse(bare);
  const address = parsed instanceof ipaddr.IPv6 ? (embeddedIPv4(parsed) ?? parsed) : parsed;
  const range = address.range();
  if (FORBIDDEN_RANGES.has(range) || METADATA_SERVICES.has(address.toString())) return 'forbidden';
  return range === 'unicast' ? 'public' : 'private';
}

/** The IPv4 address that a mapped, compatible, NAT64 or 6to4 address leads to. */
function embeddedIPv4(address: ipaddr.IPv6): ipaddr.IPv4 | undefined {
  const bytes = address.toByteArray();
  const range = address.range();
  if (range === '6to4') return new ipaddr.IPv4(bytes.slice(2, 6));
  const compatible = bytes.findIndex((byte) => byte !== 0) === 12;
  const translated = range === 'ipv4Mapped' || range === 'rfc6145' || range === 'rfc6052';
  return compatible || translated ? new ipaddr.IPv4(bytes.slice(12)) : undefined;
}
