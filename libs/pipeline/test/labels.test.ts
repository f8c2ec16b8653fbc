import { memoryStore } from '@pagemill/corpus';
import { expect, it } from 'vitest';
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
