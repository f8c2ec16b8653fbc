import { afterAll, beforeAll, beforeEach, vi } from 'vitest';
import { startMinio, type TestMinio } from '../../../test/support/services.js';

/** A bucket of a real MinIO for a file's tests, each of which starts with the `AWS_*` variables leading there. */
export function useBucket() {
  const s3 = { bucket: '', endpoint: '' };
  let minio: TestMinio;
  beforeAll(async () => {
    minio = await startMinio();
    Object.assign(s3, { bucket: await minio.createBucket(), endpoint: minio.endpoint });
  });
  beforeEach(() => {
    vi.unstubAllEnvs();
    for (const [name, value] of Object.entries(minio.env)) vi.stubEnv(name, value);
  });
  afterAll(() => minio.stop());
  return s3;
}
