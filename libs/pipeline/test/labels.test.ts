import { memoryStore } from '@pagemill/corpus';
import { expect, it, vi } from 'vitest';
import { messagesOf, openSink } from './coordinator-support.js';
import { page, urlOf } from './sink-support.js';

const tagged = (tenant: string, paths: string[]) => ({ sources: { list: { options: { tags: { tenant } }, paths } } });
const unlessSlow = (url: string) => (url.endsWith('/slow') ? undefined : page(url));

it('withdraws a tag from the pages of a run that is still under way', async () => {
  const sink = await openSink(memoryStore());
  await sink.play(messagesOf(tagged('old', ['/a', '/slow'])), unlessSlow);
  await sink.play(messagesOf(tagged('new', ['/b'])), unlessSlow);
  expect(sink.documents.get(urlOf('/a')).meta).toEqual({ tenant: ['new'] });
  await sink.close();
});

it("withdraws a removed source's tag from the pages of a run that is still under way", async () => {
  const sink = await openSink(memoryStore());
  await sink.play(messagesOf({ sources: { other: { paths: ['/a'] } } }), unlessSlow);
  await sink.play(messagesOf(tagged('old', ['/a', '/slow'])), unlessSlow);
  expect(sink.documents.get(urlOf('/a')).meta).toEqual({ tenant: ['old'] });
  await sink.play(messagesOf({ settings: { kind: 'remove', removal: { urls: [], hosts: [], sources: ['list'] } } }));
  expect(sink.documents.get(urlOf('/a')).meta).toBeUndefined();
  await sink.close();
});

it('leaves a document no value of a redirect that it has no room to note', async () => {
  const sink = await openSink(memoryStore());
  const site = (more: string) => (url: string) =>
    url === urlOf('/') ? page('/', '/', more) : { kind: 'redirect', location: urlOf('/'), permanent: true };
  const paths = Array.from({ length: 20 }, (_, index) => `/p${index}`);
  await sink.play(messagesOf({ sources: { other: { paths } } }), site(''));
  await sink.play(messagesOf(tagged('old', ['/late'])), site(' More.'));
  await sink.play(messagesOf({ settings: { kind: 'remove', removal: { urls: [], hosts: [], sources: ['list'] } } }));
  expect(sink.documents.get(urlOf('/')).meta).toBeUndefined();
  await sink.close();
});

it("carries out an interrupted run's withdrawal with the next run, and looks at the whole corpus only then", async () => {
  const corpus = memoryStore();
  const first = await openSink(corpus, { onFleet: false });
  await first.play(messagesOf(tagged('old', ['/a'])), unlessSlow);
  await first.play(messagesOf(tagged('new', ['/slow'])), unlessSlow);
  first.coordinator.interrupt();
  await first.coordinator.commit();
  await first.close();

  const sink = await openSink(corpus);
  const walks = vi.spyOn(sink.writer.manifest, 'values');
  for (const path of ['/b', '/c']) await sink.play(messagesOf({ sources: { other: { paths: [path] } } }), unlessSlow);
  expect(sink.documents.get(urlOf('/a')).meta).toEqual({ tenant: ['new'] });
  expect(walks).toHaveBeenCalledTimes(1);
  await sink.close();
});
