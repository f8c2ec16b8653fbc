import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parseHTML } from 'linkedom';
import { unpackDebianPackage } from '../debian.js';
import { folderOf, type Split, twinsFolder } from './twins.js';

/** Each path starts with its Debian package. The HTML is the first file of a chain of `rel="next"` links. */
const MANUALS: Record<Split, [pdf: string, html: string][]> = {
  tuning: [
    rManual('R-intro'),
    rManual('R-data'),
    inDocs('maint-guide', 'maint-guide/maint-guide.en.pdf', 'maint-guide/html/index.en.html'),
    inDocs('debmake-doc', 'debmake-doc/debmake-doc.en.pdf', 'debmake-doc/html/index.en.html'),
    inDocs('debian-history', 'debian-history/docs/project-history.ja.pdf', 'debian-history/docs/index.ja.html'),
    inDocs('bzip2-doc', 'bzip2/manual.pdf.gz', 'bzip2/manual.html'),
    [
      'developers-reference/usr/share/developers-reference/developers-reference.pdf',
      'developers-reference/usr/share/developers-reference/index.html',
    ],
  ],
  'held-out': [
    rManual('R-lang'),
    rManual('R-admin'),
    debianReference('en'),
    debianReference('ja'),
    inDocs('debian-faq', 'debian/FAQ/debian-faq.en.pdf.gz', 'debian/FAQ/index.en.html'),
    inDocs('debian-policy', 'debian-policy/policy.pdf.gz', 'debian-policy/policy.html/index.html'),
    inDocs('nettle-dev', 'nettle-dev/nettle.pdf.gz', 'nettle-dev/nettle.html'),
    inDocs('valgrind', 'valgrind/valgrind_manual.pdf.gz', 'valgrind/html/index.html'),
  ],
};

/** What only the HTML has, or has in another form: navigation, contents and indexes. */
const NAVIGATION = `script, style, .navheader, .navfooter, table.nav, table[summary^=Navigation], .header, .related,
  .sphinxsidebar, .footer, .headerlink, .copiable-anchor, .toc, .toctree-wrapper, .contents, .section-toc, .menu,
  .list-of-tables, .list-of-figures, .list-of-examples, table[class^=index-], .genindextable`;

function rManual(name: string): [string, string] {
  return [`r-doc-pdf/usr/share/R/doc/manual/${name}.pdf`, `r-doc-html/usr/share/R/doc/manual/${name}.html`];
}

function debianReference(language: string): [string, string] {
  const folder = `debian-reference-${language}/usr/share/debian-reference`;
  return [`${folder}/debian-reference.${language}.pdf`, `${folder}/index.${language}.html`];
}

function inDocs(debianPackage: string, pdf: string, html: string): [string, string] {
  return [`${debianPackage}/usr/share/doc/${pdf}`, `${debianPackage}/usr/share/doc/${html}`];
}

/** Downloads and unpacks the file's package, unless that is done. */
function unpacked(path: string): string {
  unpackDebianPackage(path.split('/')[0], twinsFolder);
  return join(twinsFolder, path);
}

function joinChapters(first: string): string {
  const files = new Set([first]);
  let html = '';
  for (const file of files) {
    const { document } = parseHTML(readFileSync(file, 'utf8'));
    const next = document.querySelector('link[rel=next]')?.getAttribute('href')?.split('#')[0];
    if (next && existsSync(join(dirname(file), next))) files.add(join(dirname(file), next));
    for (const element of document.querySelectorAll(NAVIGATION)) element.remove();
    html += document.body.innerHTML;
  }
  return html;
}

export function prepareManuals(split: Split): void {
  for (const [pdf, html] of MANUALS[split]) {
    const name = basename(pdf).replace(/\.pdf(?:\.gz)?$/, '');
    const bytes = readFileSync(unpacked(pdf));
    writeFileSync(join(folderOf(split, 'manuals'), `${name}.pdf`), pdf.endsWith('.gz') ? gunzipSync(bytes) : bytes);
    writeFileSync(join(folderOf(split, 'html'), `${name}.html`), joinChapters(unpacked(html)));
  }
}
