import { openCorpus } from 'pagemill';

/** `db` is a client of `pg` or PGlite, and `embed` turns a text into an array of numbers. */
export async function syncTenant(db, location, tenant, embed) {
  await db.query('CREATE EXTENSION IF NOT EXISTS vector');
  await db.query('CREATE TABLE IF NOT EXISTS cursors (tenant text PRIMARY KEY, seq bigint)');
  await db.query(`CREATE TABLE IF NOT EXISTS chunks
    (tenant text, url text, id text, chunk jsonb, embedding vector, PRIMARY KEY (tenant, url, id))`);
  const sql = (text, ...values) => db.query(text, [tenant, ...values]).then(({ rows }) => rows);

  const [saved] = await sql('SELECT seq FROM cursors WHERE tenant = $1');
  const corpus = await openCorpus(location);
  const options = { format: 'chunks', chunkTokens: 512, links: false, meta: { tenant } };
  for await (const record of corpus.export({ ...options, since: Number(saved?.seq ?? 0) })) {
    const { type, url, id, ids = [] } = record;
    if (type === 'removed' || type === 'chunks') {
      await sql('DELETE FROM chunks WHERE tenant = $1 AND url = $2 AND id <> ALL ($3)', url, ids);
    } else if (type === 'chunk') {
      // A known id has the same text, so it keeps its vector. Its other fields may be new.
      const row = [url, id, JSON.stringify(record)];
      const known = await sql('UPDATE chunks SET chunk = $4 WHERE (tenant, url, id) = ($1, $2, $3) RETURNING id', ...row);
      if (known.length > 0) continue;
      await sql('INSERT INTO chunks VALUES ($1, $2, $3, $4, $5)', ...row, JSON.stringify(await embed(record.text)));
    } else {
      // The cursor comes last, and each step can be repeated, so a crash loses nothing.
      await sql('INSERT INTO cursors VALUES ($1, $2) ON CONFLICT (tenant) DO UPDATE SET seq = $2', record.cursor);
    }
  }
}

export async function search(db, tenant, vector) {
  const query = 'SELECT chunk FROM chunks WHERE tenant = $1 ORDER BY embedding <=> $2 LIMIT 5';
  return (await db.query(query, [tenant, JSON.stringify(vector)])).rows.map(({ chunk }) => chunk);
}
