import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** A manual from a Debian package. Its generator marks the content, so its pages need no labels. */
export interface Manual {
  generator: string;
  debianPackage: string;
  /** Under `usr/share`. */
  folder: string;
  /** Paths in the folder that are not sampled: source listings and indexes. */
  skipped?: RegExp;
  /** Selectors: the content, the navigation inside it, and what may be kept or dropped, such as a page's own contents. */
  content: string;
  navigation?: string;
  optional?: string;
}

/** The model is trained on these, and the rules of selection were written with them in view. */
export const tuningManuals: Manual[] = [
  {
    generator: 'httpd XSLT',
    debianPackage: 'apache2-doc',
    folder: 'doc/apache2-doc/manual/en',
    content: '#page-content',
    navigation: '.toplang, .top',
    optional: '#quickview',
  },
  {
    generator: 'Node doctool',
    debianPackage: 'nodejs-doc',
    folder: 'doc/nodejs/api',
    skipped: /^all\.html/,
    content: '#apicontent',
    optional: '#toc',
  },
  {
    generator: 'Doxygen',
    debianPackage: 'libcppunit-doc',
    folder: 'doc/libcppunit-doc/html',
    skipped: /_source|^functions|^globals/,
    content: '.header, .contents',
    optional: '.summary, .navpath, .dynheader, .legend, .levels',
  },
  {
    generator: 'Publican',
    debianPackage: 'debian-handbook',
    folder: 'doc/debian-handbook/html/en-US',
    content: 'body',
    navigation: '#banner, #title, .docnav',
  },
  {
    generator: 'AsciiDoc',
    debianPackage: 'git-doc',
    folder: 'doc/git-doc',
    content: '#header, #content, #footnotes',
  },
  {
    generator: 'DocBook',
    debianPackage: 'postgresql-doc-15',
    folder: 'doc/postgresql-doc-15/html',
    content: 'body',
    navigation: '.navheader, .navfooter',
    optional: '.toc',
  },
  {
    generator: 'rustdoc',
    debianPackage: 'rust-doc',
    folder: 'doc/rust-doc/html/std',
    content: '#main-content',
    optional: '.out-of-band, .srclink, .hideme, .notable-traits, .rightside, .test-arrow',
  },
  {
    generator: 'Sphinx',
    debianPackage: 'python3.11-doc',
    folder: 'doc/python3.11/html',
    skipped: /^(?:genindex|search|contents)/,
    content: '.body',
    optional: '.viewcode-link',
  },
  {
    generator: 'Sphinx, own theme',
    debianPackage: 'python-django-doc',
    folder: 'doc/python-django-doc/html',
    skipped: /^(?:_modules|genindex|search|contents)/,
    content: '#yui-main',
    optional: '.viewcode-link',
  },
  {
    generator: 'Texinfo',
    debianPackage: 'octave-doc',
    folder: 'doc/octave/octave.html',
    skipped: /^XREF/,
    content: 'body',
    navigation: '.header',
  },
  {
    generator: 'GAPDoc',
    debianPackage: 'gap-doc',
    folder: 'gap/doc/ref',
    skipped: /_mj|chapInd|chooser/,
    content: 'body',
    navigation: '[class^=chlink], #mathjaxlink, .foot',
    optional: '.ChapSects',
  },
  {
    generator: 'mdBook',
    debianPackage: 'rust-doc',
    folder: 'doc/rust-doc/html/book',
    skipped: /edition\/|^print/,
    content: 'main',
    optional: '.boring',
  },
  {
    generator: 'Javadoc',
    debianPackage: 'libcommons-lang3-java-doc',
    folder: 'doc/libcommons-lang3-java/api/org',
    skipped: /class-use/,
    content: 'main',
    optional: '.table-tabs',
  },
  {
    generator: 'MkDocs',
    debianPackage: 'mkdocs-doc',
    folder: 'doc/mkdocs/html',
    skipped: /^(?:404|search)/,
    content: '[role=main]',
  },
  {
    generator: 'GTK-Doc',
    debianPackage: 'libglib2.0-doc',
    folder: 'gtk-doc/html/glib',
    skipped: /^api-index/,
    content: 'body',
    navigation: '.navigation, .footer',
    optional: '.listing_lines',
  },
  {
    generator: 'GI-DocGen',
    debianPackage: 'libpango1.0-doc',
    folder: 'doc/libpango1.0-doc/reference/Pango',
    content: '#main',
    optional: '#toc, .srclink',
  },
  {
    generator: 'Haddock',
    debianPackage: 'libghc-aeson-doc',
    folder: 'doc/libghc-aeson-doc/html',
    skipped: /^(?:src|doc-index)/,
    content: '#content',
    optional: '#table-of-contents, #synopsis, .info, a.link',
  },
  {
    generator: 'erl_docgen',
    debianPackage: 'erlang-doc',
    folder: 'doc/erlang-doc/lib/stdlib-4.2/doc/html',
    content: '#content',
    navigation: '.footer',
  },
  {
    generator: 'QDoc',
    debianPackage: 'qtbase5-doc-html',
    folder: 'qt5/doc/qtcore',
    content: '.content',
    optional: '.sidebar, .naviNextPrevious',
  },
  {
    generator: 'Nim docgen',
    debianPackage: 'nim-doc',
    folder: 'doc/nim/html',
    skipped: /theindex/,
    content: 'h1.title, #content, .container:not(:has(#content))',
    navigation: '.footer',
    optional: '.link-seesrc, .pragmawrap',
  },
  { generator: 'LDoc', debianPackage: 'lua-penlight-dev', folder: 'doc/lua-penlight-dev/docs', content: '#content' },
  {
    generator: 'LaTeX2HTML',
    debianPackage: 'gnuplot-doc',
    folder: 'doc/gnuplot/htmldocs',
    content: 'body',
    navigation: '.navigation',
  },
  {
    generator: 'Texinfo, texi2html style',
    debianPackage: 'zsh-doc',
    folder: 'doc/zsh-common/html',
    skipped: /^zsh_|Index/,
    content: 'body',
    navigation: 'table.header, font[size="-1"]',
  },
  {
    generator: 'Halibut',
    debianPackage: 'putty-doc',
    folder: 'doc/putty-doc',
    skipped: /^Index/,
    content: 'body',
    navigation: 'body > p:first-child, hr:last-of-type ~ *',
    optional: 'body > p:first-child + ul',
  },
  {
    generator: 'ikiwiki',
    debianPackage: 'ikiwiki',
    folder: 'doc/ikiwiki/html',
    content: '#content',
    optional: '.pageheader .title, .toc',
  },
  {
    generator: 'MediaWiki',
    debianPackage: 'cppreference-doc-en-html',
    folder: 'cppreference/doc/html/en/cpp',
    content: '#firstHeading, #mw-content-text',
    navigation: '.t-navbar',
    optional: '.editsection, .t-example-live-link, #toc',
  },
  {
    generator: 'Scaladoc',
    debianPackage: 'scala-doc',
    folder: 'doc/scala-2.11/api/library/scala',
    content: 'body',
    navigation: '#mbrsel, #footer',
    optional: '#owner, .morelinks, #inheritedMembers, #groupedMembers, .shortcomment',
  },
  {
    generator: 'FPDoc',
    debianPackage: 'fp-docs-3.2.2',
    folder: 'doc/fp-docs/3.2.2/fcl',
    content: 'body',
    navigation: 'table.bar',
  },
  {
    generator: 'RDoc',
    debianPackage: 'asciidoctor-doc',
    folder: 'doc/asciidoctor-doc/html',
    content: 'main',
    optional: '.method-source-code, .method-click-advice',
  },
  {
    generator: 'Sphinx, Furo',
    debianPackage: 'python-attr-doc',
    folder: 'doc/python-attr-doc/html',
    skipped: /^(?:_modules|genindex|search)/,
    content: '[role=main]',
  },
  {
    generator: 'SQLite',
    debianPackage: 'sqlite3-doc',
    folder: 'doc/sqlite3',
    content: 'body',
    navigation: 'body > .nosearch:first-child',
    optional: '.nosearch, .fancy_title, .fancy_toc',
  },
];

/** Nothing was trained or tuned on these, and they give the reported figure. */
export const heldOutManuals: Manual[] = [
  {
    generator: 'YARD',
    debianPackage: 'yard-doc',
    folder: 'doc/yard/doc/YARD',
    content: '#content',
    optional: '.summary_toggle, .source_code',
  },
  {
    generator: 'odoc',
    debianPackage: 'libocamlgraph-ocaml-doc',
    folder: 'doc/libocamlgraph-ocaml-doc/html/ocamlgraph',
    content: '.content',
    navigation: 'nav',
    optional: '.toc',
  },
  {
    generator: 'Exim XSLT',
    debianPackage: 'exim4-doc-html',
    folder: 'doc/exim4-doc-html/spec_html',
    skipped: /index/,
    content: '#content',
    navigation: '.previous_page, .next_page, .toc_page',
  },
  { generator: 'Tomcat XSLT', debianPackage: 'tomcat10-docs', folder: 'tomcat10-docs/docs', content: '#content' },
  {
    generator: 'pydoctor',
    debianPackage: 'twisted-doc',
    folder: 'doc/twisted-doc/html/api',
    skipped: /Index|^(?:all-documents|undoc)/,
    content: '#main',
    optional: '#search-results-container, #current-docs-container, .sourceLink',
  },
  {
    generator: 'Scribble',
    debianPackage: 'racket-doc',
    folder: 'doc/racket/guide',
    skipped: /index/,
    content: '.main',
    navigation: '.navsettop, .navsetbottom, .versionbox',
  },
  {
    generator: 'SWI latex2html',
    debianPackage: 'swi-prolog-doc',
    folder: 'swi-prolog/doc/packages',
    content: 'body',
    navigation: '.navigate',
    optional: '.toc',
  },
];

export interface ManualPage {
  manual: Manual;
  url: string;
  html: string;
}

export const manualsFolder: string = resolve(
  process.env.PAGEMILL_MANUALS ?? join(import.meta.dirname, '.cache/manuals'),
);

/** Up to `most` pages of a manual, evenly spaced by name. */
export function loadManual(manual: Manual, most: number): ManualPage[] {
  const folder = join(manualsFolder, manual.debianPackage, 'usr/share', manual.folder);
  if (!existsSync(folder)) throw new Error(`No manual in ${folder}; run bench/get-manuals.ts (see docs/accuracy.md)`);
  const pages = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.html') && !manual.skipped?.test(path) && existsSync(join(folder, path)))
    .sort()
    .map((path) => ({ manual, url: `https://manual.example/${path}`, html: readFileSync(join(folder, path), 'utf8') }))
    .filter(({ html }) => !/http-equiv="refresh"/i.test(html));
  const count = Math.min(most, pages.length);
  return Array.from({ length: count }, (_, at) => pages[Math.floor((at * pages.length) / count)]);
}
