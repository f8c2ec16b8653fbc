import { extensionOf, formatOfPath, formatOfType, isBinaryFormat } from './document-formats.js';

/** Files that are no documents. One in a format that has no reader is not here, so that a crawl reports it. */
const ASSET_EXTENSIONS = new Set(
  `png jpg jpeg gif webp avif svg ico bmp tif tiff heic psd eps
  mp3 m4a aac wav flac ogg oga opus mp4 m4v mov avi mkv webm wmv flv mpg mpeg ogv m3u8 swf
  woff woff2 ttf otf eot css js mjs map wasm webmanifest json xml rss atom ics
  zip gz tgz bz2 xz zst 7z rar tar jar war whl exe msi dmg pkg deb rpm apk iso bin`.split(/\s+/),
);

/** `/wiki/File:Mill.jpg`, `/docs/transformers.js` and `/learn/node.js` are pages. */
const PAGE_ABOUT_A_FILE =
  /\/wiki\/[^/]+$|\/(?:(?:docs|packages?|tags?|tagged|topics?)\/[\w-]+|node|vue|next|nuxt|three)\.js$/i;

/** Types that never stand for text. */
const BINARY_TYPE =
  /^(?:(?:image|video|audio|font|model)\/[\w.+-]{1,60}|text\/event-stream|application\/(?:(?:x-)?(?:zip|gzip|tar|bzip2?|xz|zstd|rar|7z|rpm)(?:-compressed)?|wasm|ogg|epub\+zip|msword|java-archive|x-(?:msdownload|iso9660-image|apple-diskimage|shockwave-flash|mobipocket-ebook)|vnd\.(?:ms-|openxmlformats|oasis|android|debian|rar)[\w.+-]{0,60}))(?![\w.+-])/i;

/** Whether a path plainly names an image, a script, an archive or another file that a crawl does not follow. */
export function isAssetPath(path: string): boolean {
  return ASSET_EXTENSIONS.has(extensionOf(path)) && !formatOfPath(path) && !PAGE_ABOUT_A_FILE.test(path);
}

/**
 * The media type in a `Content-Type` header, if it shows that the body is not worth downloading. Servers mislabel
 * files, so a path that names a binary format outranks it.
 */
export function unreadableType(header: string | undefined, path: string): string | undefined {
  const type = BINARY_TYPE.exec(header ?? '')?.[0].toLowerCase();
  return type && !formatOfType(type) && !isBinaryFormat(formatOfPath(path)) ? type : undefined;
}
