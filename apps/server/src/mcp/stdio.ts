import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { type Sink, startSink } from '@pagemill/pipeline';
import { untilSignal } from '@pagemill/service';
import { type BackendSettings, openBackend } from '@pagemill/use-cases';
import { mcpServers } from './tools.js';

const STORE_PATIENCE_MS = 30_000;

/** Serves MCP on standard input and output, until the client goes or a signal comes. */
export async function runMcp(settings: BackendSettings, onProblem: (message: string) => void): Promise<void> {
  const { backend, queue, stopWork, close } = await openBackend(settings, onProblem);
  let sink: Sink | undefined;
  let holders = 0;
  let lastChange: Promise<unknown> = Promise.resolve();

  // The corpus is claimed only while a crawl lasts, so that other clients and commands can write to it in between.
  const fitSink = (): Promise<void> => {
    const change = lastChange.then(async () => {
      if (holders > 0)
        sink ??= await startSink({
          store: backend.store,
          queue,
          allowPrivate: settings.allowPrivate,
          onProblem,
          resume: false,
          patienceMs: STORE_PATIENCE_MS,
        });
      else await sink?.stop().finally(() => (sink = undefined));
    });
    lastChange = change.catch(() => {});
    return change;
  };
  const release = (): void => {
    holders--;
    fitSink().catch((error: Error) => onProblem(error.message));
  };
  const holdSink = async (): Promise<() => void> => {
    holders++;
    await fitSink().catch((error: unknown) => {
      release();
      throw error;
    });
    sink?.stopped.catch((error: Error) => onProblem(error.message));
    return release;
  };

  const connection = serveStdio(mcpServers(backend, settings.redis ? undefined : holdSink));
  await Promise.race([once(process.stdin, 'end'), untilSignal()]);
  await Promise.all([connection.close(), stopWork()]);
  holders = Number.NEGATIVE_INFINITY;
  await fitSink().finally(close);
}
