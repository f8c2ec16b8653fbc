import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { connect as connectTls, createServer as createTlsServer } from 'node:tls';
import { AssumeRoleCommand, STSClient } from '@aws-sdk/client-sts';
import { afterAll, expect, onTestFinished, type TestContext, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { root, shell } from './support/checkout.js';
import { cleanUp, pagemill, scratchFolder, start } from './support/cli.js';
import { serveMixedSite, urlList } from './support/mixed-site.js';
import { needProgram } from './support/programs.js';
import { freePort } from './support/server-process.js';
import { startMinio, startRedis } from './support/services.js';

afterAll(cleanUp);

const read = (path: string) => readFileSync(join(root, path), 'utf8');

interface Service {
  build?: { dockerfile: string };
  command?: string[];
  environment?: Record<string, string>;
  healthcheck?: object;
  ports?: { host_ip: string }[];
  volumes?: { type: string; source: string }[];
}

async function composeServices(context: TestContext): Promise<Record<string, Service>> {
  const hasPlugin = await shell(root, 'docker', 'compose', 'version').catch(() => false);
  const [program, ...args] = hasPlugin ? ['docker', 'compose'] : [await needProgram('docker-compose', context)];
  await shell(root, program, ...args, '-f', 'test/support/compose.yml', 'config', '--quiet');
  return JSON.parse((await shell(root, program, ...args, '--profile', '*', 'config', '--format', 'json')).stdout)
    .services;
}

/** Fails unless the command's help names each flag and each `PAGEMILL_*` variable. */
async function expectToBeUnderstood([command, ...args]: string[], variables: string[]) {
  const { code, stdout } = await pagemill([command, '--help']);
  expect([code, stdout]).toEqual([0, expect.stringContaining(`pagemill ${command}`)]);
  for (const word of [...args, ...variables]) if (/^(--|PAGEMILL_)/.test(word)) expect(stdout).toContain(word);
}

test('compose is valid, publishes on loopback only, keeps its data, and gives workers no credentials', async (context) => {
  const services = await composeServices(context);
  const { redis, minio, sink, worker, producer } = services;
  const all = Object.values(services);

  expect(new Set(all.flatMap(({ ports = [] }) => ports.map((port) => port.host_ip)))).toEqual(new Set(['127.0.0.1']));
  expect(redis.command?.join(' ')).toContain('--appendonly yes --maxmemory-policy noeviction');
  for (const service of [redis, minio]) expect(service.volumes).toMatchObject([{ type: 'volume', target: '/data' }]);
  for (const service of [redis, minio, sink, worker]) expect(service.healthcheck).toBeDefined();
  // A published port would stop --scale.
  expect([worker.ports, Object.keys(worker.environment ?? {})]).toEqual([undefined, ['PAGEMILL_REDIS']]);

  const mounts = all.flatMap(({ volumes = [] }) =>
    volumes.filter(({ type }) => type === 'bind').map(({ source }) => source),
  );
  for (const path of [...mounts, join(root, `${sink.build?.dockerfile}`)]) expect(existsSync(path), path).toBe(true);
  for (const { command = [], environment = {} } of [sink, worker, services['browser-worker'], producer])
    await expectToBeUnderstood(command, Object.keys(environment));
});

test('the Kubernetes manifests run commands that exist, with one sink at a time', async () => {
  const files: string[] = parse(read('infra/kubernetes/kustomization.yaml')).resources;
  const objects = files.flatMap((file) =>
    parseAllDocuments(read(`infra/kubernetes/${file}`)).map((each) => each.toJS()),
  );
  const deployments = Object.fromEntries(
    objects.filter(({ kind }) => kind === 'Deployment').map(({ metadata, spec }) => [metadata.name, spec]),
  );

  expect(Object.keys(deployments)).toEqual(['sink', 'worker', 'browser-worker', 'producer']);
  expect(deployments.sink).toMatchObject({ replicas: 1, strategy: { type: 'Recreate' } });
  expect(objects.find(({ kind }) => kind === 'ScaledObject').spec.scaleTargetRef.name).toBe('worker');
  expect(JSON.stringify([deployments.worker, deployments['browser-worker']])).not.toMatch(/corpus|aws/);
  for (const { template } of Object.values(deployments)) {
    const [{ args, env }] = template.spec.containers;
    await expectToBeUnderstood(
      args,
      env.map(({ name }: { name: string }) => name),
    );
  }
});

test('the S3 policy is enough to keep a corpus, and reaches no other prefix', async () => {
  const [minio, site] = await Promise.all([startMinio(), serveMixedSite()]);
  onTestFinished(async () => void (await Promise.all([minio.stop(), site.close()])));
  await minio.createBucket('my-bucket');
  const credentials = { accessKeyId: minio.env.AWS_ACCESS_KEY_ID, secretAccessKey: minio.env.AWS_SECRET_ACCESS_KEY };
  const sts = new STSClient({ endpoint: minio.endpoint, region: minio.env.AWS_REGION, credentials });
  const role = {
    RoleArn: 'arn:aws:iam::000000000000:role/sink',
    RoleSessionName: 'sink',
    Policy: read('infra/s3-policy.json'),
  };
  const { Credentials: limited } = await sts.send(new AssumeRoleCommand(role));
  const env = {
    ...minio.env,
    AWS_ACCESS_KEY_ID: `${limited?.AccessKeyId}`,
    AWS_SECRET_ACCESS_KEY: `${limited?.SecretAccessKey}`,
    AWS_SESSION_TOKEN: `${limited?.SessionToken}`,
    PAGEMILL_TO: 's3://my-bucket/corpus',
  };
  const run = (...args: string[]) => pagemill([...args, '--json'], { env, input: urlList(site, 2) });

  expect(JSON.parse((await run('ingest', '-', '--allow-private')).stdout)).toMatchObject({ added: 2 });
  expect(JSON.parse((await run('remove', '--url', `${site.origin}/0`)).stdout)).toMatchObject({ removed: 1 });
  expect(await run('verify')).toMatchObject({ code: 0 });
  expect(await run('ingest', '-', '--to', 's3://my-bucket/other')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('denied'),
  });
});

test('rediss:// sends the server name, and works with a certificate that is trusted, and only then', async () => {
  const folder = scratchFolder();
  const [key, certificate] = [join(folder, 'key.pem'), join(folder, 'certificate.pem')];
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=IP:127.0.0.1,DNS:localhost'];
  await shell(
    folder,
    'openssl',
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-keyout',
    key,
    '-out',
    certificate,
    ...subject,
  );
  const port = await freePort();
  const tls = [
    '--tls-port',
    `${port}`,
    '--tls-key-file',
    key,
    '--tls-cert-file',
    certificate,
    '--tls-auth-clients',
    'no',
  ];
  const [redis, site] = await Promise.all([
    startRedis({ args: [...tls, '--requirepass', 'secret'] }),
    serveMixedSite(),
  ]);
  onTestFinished(async () => void (await Promise.all([redis.stop(), site.close()])));

  const untrusting = { PAGEMILL_REDIS: `rediss://:secret@127.0.0.1:${port}`, PAGEMILL_TO: join(folder, 'corpus') };
  const env = { ...untrusting, NODE_EXTRA_CA_CERTS: certificate };
  // Redis itself ignores the name. Hosted ones stand behind a gateway that, like this one, routes by it.
  const identity = { key: readFileSync(key), cert: readFileSync(certificate) };
  const gateway = createTlsServer(identity, (socket) => {
    if (socket.servername !== 'localhost') return void socket.destroy();
    pipeline(socket, connectTls({ host: '127.0.0.1', port, ca: identity.cert }), socket, () => undefined);
  }).listen(0, '127.0.0.1');
  await once(gateway, 'listening');
  onTestFinished(() => void gateway.close());
  const named = { ...env, PAGEMILL_REDIS: `rediss://:secret@localhost:${(gateway.address() as AddressInfo).port}` };
  start(['sink', '--port', '0'], { env: named });
  start(['worker', '--allow-private'], { env: named });
  const { stdout } = await pagemill(['enqueue', '-', '--wait', '--json'], { env, input: urlList(site, 2) });
  expect(JSON.parse(stdout)).toMatchObject({ added: 2 });
  expect(await pagemill(['worker'], { env: untrusting })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/cert/i),
  });
});
