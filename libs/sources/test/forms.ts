import { sitemap } from './read.js';

export const A = 'https://a.test/one';
export const B = 'https://b.test/two?x=1&y=2';
export const xmlB = B.replace('&', '&amp;');

/** The same two URLs, in every format and habit. */
export const FORMS = {
  'a list': `${A}\n${B}`,
  'a list with comments and blank lines': `# mine\n\n${A}  # first\n// old\n#https://c.test/\n \t\n${B}\n\x1a`,
  'a list with stray spaces and quotes': `\u00a0"${A}",\n\u200b'${B}' \n`,
  'a list in brackets and curly quotes': `<${A}>\n“${B}”\n`,
  'a list without schemes': 'a.test/one\n//B.test/two?x=1&y=2\n',
  'a list with a title and a heading': `Exported on Monday\n\nPage URL\n${A}\n${B}\n`,
  'a list with bullets and notes': `1. ${A} - the first\n- ${B} (the second)\n`,
  'a list on one line': `${A}, ${B}`,
  'a list on one line with bare commas': `${A},${B}`,
  'a list with trailing semicolons': `${A};\n${B};\n`,
  CSV: `id,URL,title\n1,${A},One\n2,${B},Two\n`,
  'CSV without a header': `${A},The first\n${B},Second\n`,
  'CSV without a header, by number': `1,${A}\n2,${B}\n`,
  'CSV with any heading': `name,where\nOne,${A}\nTwo,${B}\n`,
  'CSV with quoted cells': `"title","url"\n"One, ""the""\n# first\n\nhttps://c.test/",${A}\n"Two", "${B}"\n`,
  'CSV with a line break in a cell that reads like a heading': `name,url,added\n"First page\nsecond line",${A},1\nTwo,${B},2\n`,
  'CSV with line breaks in its header and no other hint': `"the\nname",where\n"a\nb\nc",${A}\n"""d""\ne","${B}"`,
  'CSV with a quote that never closes': `title,url\nOne,${A}\n"Two,${B}\n`,
  'CSV with inches, and a rank in quotes': `title,url\n5" disks,${A}\n"#1, by sales",${B}\n`,
  'TSV with quotes and empty cells': `a\tb\turl\n\t\t${A}\n"x"\t\t"${B}"\n`,
  'CSV with a stray quote': `title,url\n"One,${A}\n"Two",${B}\n`,
  'CSV with semicolons, a title and empty rows': `Report, May;;\n;;\nPreis;Link;Name\n1,5;${A};a\n;;\n2,5;${B};b\n`,
  'CSV with a title that could be a heading': `My links,,\nid,url,title\n1,${A},a\n2,${B},b\n`,
  "CSV with Excel's sep line": `sep=;\nurl;n\n${A};1\n${B};2\n`,
  'CSV with a # column': `#,url\n1,${A}\n2,${B}\n`,
  'CSV with a repeated header': `url,n\n${A},1\nurl,n\n${B},2\n`,
  'CSV with a total and a stray NUL': `n,url\n1\0,${A}\n2,${B}\nTotal,\n`,
  'CSV in a code fence': `\`\`\`csv\nn,url\n1,${A}\n2,${B}\n\`\`\`\n`,
  'JSON in a code fence, with trailing commas': `\`\`\`json\n[{"url":"${A}",},{"url":"${B}"},]\n\`\`\`\n`,
  'JSON Lines from Python': `{"url":"${A}","n":NaN}\n{"url":"${B}","n":-Infinity},\n`,
  'CSV with short rows': `url,note\n${A}\n${B}\n`,
  'CSV with images, domains and mail': `page,image,domain,mail\n${A},${A}.png,a.test,me@a.test\n${B},${A}.jpg,b.test,me@b.test\n`,
  'CSV where one column is called url': `referrer,url\n${B},${A}\n${A},${B}\n`,
  'CSV with formulas': `n,link\n1,"=HYPERLINK(""${A}"",""One"")"\n2,"=""${B}"""\n`,
  TSV: `Address\tStatus\n${A}\t200\n${B}\t200\n`,
  'a Markdown table': `| name | url |\n|---|---|\n| One | ${A} |\n| Two | [two](${B}) |\n`,
  'a JSON array': JSON.stringify([A, B]),
  'JSON records': JSON.stringify([{ title: 'a "]}, \\', url: A }, { URL: B }], null, 2),
  'JSON records, one a line': `[\n{"url":"${A}"},\n{"url":"${B}"}\n]`,
  'JSON with nested records': JSON.stringify([{ page: { link: A } }, { page: { link: B } }]),
  'JSON with rows': JSON.stringify([
    [1, A],
    [2, B],
  ]),
  'JSON in a wrapper': JSON.stringify({ next: 'https://api.test/2', data: { results: [{ url: A }, { url: B }] } }),
  'a JSON Feed': JSON.stringify({
    authors: [{ url: 'https://me.test' }],
    items: [
      { id: A, url: A },
      { id: B, url: B },
    ],
  }),
  'JSON Lines': `{"url":"${A}"}\n\n{"url":"${B}"}\n`,
  'JSON Lines of strings': `"${A}"\n"https:\\/\\/b.test\\/two?x=1\\u0026y=2"\n`,
  "jq's stream of objects": [A, B].map((url) => JSON.stringify({ url }, null, 2)).join('\n'),
  'a sitemap': sitemap(A, xmlB),
  'a sitemap with CDATA, spaces and a bare ampersand': `\n<!-- <html> -->${sitemap(`\n <![CDATA[${A}]]> `, B)}`,
  'a sitemap with prefixes and images': `<s:urlset><s:url><i:image><i:loc>${A}.png</i:loc></i:image><s:loc>${A}</s:loc></s:url>
    <s:url><xhtml:link rel="alternate" href="${A}/de"/><s:loc>${xmlB}</s:loc></s:url></s:urlset>`,
  RSS: `<rss><channel><link>https://a.test/</link><image><url>${A}.png</url></image>
    <item><atom:link href="${A}.xml"/><link>${A}</link><guid>https://a.test/?p=1</guid></item>
    <item><guid>${xmlB}</guid></item><item><guid isPermaLink="false">https://c.test/</guid></item></channel></rss>`,
  'RSS 1.0': `<rdf:RDF><channel><link>https://a.test/</link></channel><item><link>${A}</link></item><item><link>${xmlB}</link></item></rdf:RDF>`,
  Atom: `<feed xml:base="https://a.test/"><link href="/feed"/>
    <entry><source><link href="/other"/></source><link rel="edit" href="/edit"/><link href="one"/></entry>
    <entry><id>urn:2</id><link rel="alternate" href="${xmlB}"/></entry></feed>`,
  'Atom with several alternates': `<feed><entry><link type="application/pdf" href="${A}.pdf"/><link href="${A}.bin"/>
    <link rel="alternate" type="text/html" href="${A}"/><link type="text/html" hreflang="de" href="${A}/de"/></entry>
    <entry><id>https://c.test/</id><link rel="http://www.iana.org/assignments/relation/alternate" href="${xmlB}"/></entry></feed>`,
  'llms.txt': `# Mill\n\n> About [us](https://c.test/).\n\nSome prose.\n\n## Docs\n\n- [One [1]](${A}): see [this](https://c.test/)
\`\`\`\n- [no](https://c.test/)\n\`\`\`\n## Optional\n* **[Two](<${B}> "title")**\n- [Top](#top)\n`,
};
