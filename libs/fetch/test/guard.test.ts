import { describe, expect, it } from 'vitest';
import { fetchRobots } from '../src/index.js';
import { classifyAddress } from '../src/network/address.js';
import { checkAddresses } from '../src/network/guard.js';
import { answering, fetcher } from './setup.js';

// These addresses are only ever classified. Connections in this file go to its own loopback servers.
describe('classifyAddress', () => {
  const cases = {
    public: '93.184.216.34 172.32.0.1 100.128.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1',
    private: `127.0.0.1 127.255.0.9 2130706433 0x7f.1 0177.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1
      100.64.0.1 198.18.0.1 192.0.2.1 240.0.0.1 :: ::1 [::1] fc00::1 fd12::1 fec0::1 2001:db8::1 ::ffff:127.0.0.1
      ::ffff:a00:1 ::7f00:1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::a00:1 2002:c0a8:101::1 2001:0:1::1`,
    forbidden: `169.254.169.254 169.254.0.1 2852039166 0xa9fea9fe 0251.0376.0251.0376 fe80::1 fe80::1%eth0 febf::1
      ::ffff:169.254.169.254 ::a9fe:a9fe 64:ff9b::a9fe:a9fe 64:ff9b:1::a9fe:a9fe 2002:a9fe:a9fe:: fd00:ec2::254 FD00:EC2:0::254
      100.100.100.200 ::ffff:100.100.100.200 168.63.129.16 224.0.0.1 ff02::1 255.255.255.255 example.com`,
  };
  it.each(Object.entries(cases))('knows what is %s', (expected, addresses) => {
    expect(addresses.split(/\s+/).filter((address) => classifyAddress(address) !== expected)).toEqual([]);
  });

  it('leaves link-local addresses closed when private ones are allowed', () => {
    expect(checkAddresses('a.test', ['10.0.0.1'], true)).toEqual(['10.0.0.1']);
    expect(() => checkAddresses('a.test', ['169.254.1.1'], true)).toThrow(
      /^a.test resolves to 169.254.1.1, .* never fetched$/,
    );
  });
});

describe('by default', () => {
  it.each(['127.0.0.1', '2130706433', '0x7f.1', '0177.0.0.1', '127.1', '[::ffff:127.0.0.1]', 'localhost', 'LOCALHOST'])(
    'a loopback server spelled %s is never reached',
    async (host) => {
      const server = await answering(200);
      const origin = server.origin.replace('127.0.0.1', host);
      const guarded = fetcher({ allowPrivate: undefined });
      const refused = { reason: 'private-address', message: expect.stringContaining('set `allowPrivate`') };
      expect(await guarded.request(origin)).toMatchObject({ kind: 'failed', ...refused });
      expect((await guarded.follow(origin.replace('http', 'https'))).fetched).toMatchObject(refused);
      expect(await fetchRobots(guarded, origin)).toMatchObject({ kind: 'unavailable', retry: false, ...refused });
      await expect(guarded.open(origin)).rejects.toMatchObject({ code: 'private-address' });
      expect(server.requests).toEqual([]);
    },
  );
});
