/** Makes the documents and their HTML twins, once. It needs `apt-get`, LibreOffice and the labelled pages. */
import { prepareManuals } from './manuals.js';
import { preparePrintedPages } from './printed-pages.js';
import { SPLITS } from './twins.js';

for (const split of SPLITS) {
  prepareManuals(split);
  await preparePrintedPages(split);
}
