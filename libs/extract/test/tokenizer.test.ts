import fc from 'fast-check';
import { Tokenizer } from 'htmlparser2';
import { expect, it } from 'vitest';
import { SkippingTokenizer } from '../src/scan/tokenizer.js';

const EVENTS = 'ontext onopentagname onattribname onattribdata onopentagend onselfclosingtag onclosetag oncomment';
const IGNORED = 'onattribend onattribentity oncdata ondeclaration onend onprocessinginstruction ontextentity';

function recorder() {
  const events = [];
  const callbacks = { isInForeignContext: () => true };
  for (const name of IGNORED.split(' ')) callbacks[name] = () => {};
  for (const name of EVENTS.split(' ')) callbacks[name] = (...positions) => events.push([name, ...positions].join());
  return { events, callbacks };
}

function feed(tokenizer, html, start, stop) {
  const bytes = Buffer.from(html.slice(0, stop), 'latin1');
  tokenizer.read({ bytes, length: bytes.length, text: html.slice(start, stop), textStart: start }, start);
}

function tokenizerAfter(html) {
  const tokenizer = new SkippingTokenizer(recorder().callbacks);
  feed(tokenizer, html, 0, html.length);
  return tokenizer;
}

const pieces = '<|</|>|/>|/|=|"|\'| |\n|\t|\f|\0|p|Div|\xe9|&amp;|<a |<b>|</b>|x="y"|<!--|-->|--!>|-|<!|<?|<!doctype';
const markup = fc.array(fc.constantFrom(...pieces.split('|')), { maxLength: 30, size: 'max' });

it('reports, in chunks of any size, what the stock tokenizer reports of the whole', () => {
  fc.assert(
    fc.property(markup, fc.integer({ min: 1, max: 60 }), (parts, size) => {
      // The stock tokenizer reports a value that the input's end cuts off, and ours waits for its end.
      const html = `${parts.join('')}'">'">-->.`;
      const [expected, found] = [recorder(), recorder()];
      const stock = new Tokenizer({ decodeEntities: false, recognizeSelfClosing: true }, expected.callbacks);
      stock.write(html);
      stock.end();
      const ours = new SkippingTokenizer(found.callbacks);
      for (let at = 0; at < html.length; at += size) feed(ours, html, at, at + size);
      ours.end();
      expect(found.events).toEqual(expected.events);
    }),
    { seed: 13, numRuns: 3000 },
  );
});

it.each([
  ['<a b="c', true, false],
  ["<a b='c", true, false],
  ['<a b=c', true, false],
  ['<!--c', false, true],
  ['<?c', false, true],
  ['<a b', false, false],
  ['c', false, false],
])('knows that %s ends in a value (%s) or in a comment (%s)', (html, isInValue, isInComment) => {
  const tokenizer = tokenizerAfter(html);
  expect([tokenizer.isInValue, tokenizer.isInComment]).toEqual([isInValue, isInComment]);
});
