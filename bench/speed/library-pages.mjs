// Converts each URL of a list with the library's fetchPage: node library-pages.mjs LIBRARY LIST AT_ONCE
import { readFileSync } from 'node:fs';

const [library, list, atOnce] = process.argv.slice(2);
const { fetchPage } = await import(library);
const urls = readFileSync(list, 'utf8').trim().split('\n').values();
let converted = 0;
async function call() {
  for (const url of urls) {
    const page = await fetchPage(url, { allowPrivate: true }).catch(() => undefined);
    if (page) converted++;
  }
}
await Promise.all(Array.from({ length: Number(atOnce) }, call));
console.log(converted);
