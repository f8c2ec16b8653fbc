import { EventEmitter } from 'node:events';
import type { SinkEvents } from '@pagemill/pipeline';
import { type Log, logTrouble } from '@pagemill/service';

export function loggedEvents(log: Log): EventEmitter<SinkEvents> {
  return new EventEmitter<SinkEvents>()
    .on('trouble', logTrouble(log, 'the store'))
    .on('indexing', (message) => log.info(message))
    .on('began', ({ run, kind, schedule }) => log.info({ run, kind, schedule }, 'run began'))
    .on('committed', ({ outcomes }) => {
      for (const {
        run,
        record: { url, outcome, reason, message },
      } of outcomes) {
        if (outcome === 'failed') log.warn({ run, url, reason, detail: message }, 'page failed');
        else log.debug({ run, url, reason }, `page ${outcome}`);
      }
    })
    .on('ended', ({ run, state, stopped, ok, total, added, changed, unchanged, removed, skipped, failed }) => {
      const counts = { total, added, changed, unchanged, removed, skipped, failed };
      log[ok && !stopped ? 'info' : 'warn']({ run, stopped, ...counts }, `run ${state}`);
    });
}
