import { posix } from 'node:path';
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import { OfficeLimitError } from './errors.js';
import { parseXml, type XmlElement } from './xml.js';

export interface Relationship {
  /** The last word of its type, such as `slide` or `hyperlink`. */
  type: string;
  /** A part's name, or the address of something outside the file. */
  target: string;
}

const MOST_PARTS = 20_000;
/** Of all that is read, however often. Images and other media never are. */
const MOST_UNPACKED_MB = 250;

export function relationshipsPart(part: string): string {
  return posix.join(posix.dirname(part), '_rels', `${posix.basename(part)}.rels`);
}

/** The ZIP archive of XML parts that a DOCX, XLSX or PPTX file is. */
export class OfficePackage {
  private unpacked = 0;

  private constructor(
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  static async open(bytes: Uint8Array): Promise<OfficePackage> {
    // A part that unpacks to more than it declares fails as it does so.
    const zip = await fromBufferPromise(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), {
      validateEntrySizes: true,
    });
    if (zip.entryCount > MOST_PARTS) throw new OfficeLimitError(`has more than ${MOST_PARTS} parts`);
    const entries = new Map<string, Entry>();
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);
    return new OfficePackage(zip, entries);
  }

  has(part: string): boolean {
    return this.entries.has(part.toLowerCase());
  }

  /** Throws if the part is missing. `take` is that of `parseXml`. */
  async read(part: string, take?: (element: XmlElement) => boolean): Promise<XmlElement> {
    return parseXml(await this.unpack(part), take);
  }

  /** The first part of a type that `part` refers to, if there is one. The package itself is the part `''`. */
  async readRelated(
    part: string,
    type: string,
    take?: (element: XmlElement) => boolean,
  ): Promise<XmlElement | undefined> {
    const target = await this.findRelated(part, type);
    return target && this.has(target) ? this.read(target, take) : undefined;
  }

  async findRelated(part: string, type: string): Promise<string | undefined> {
    return [...(await this.relationships(part)).values()].find((related) => related.type === type)?.target;
  }

  /** What a part refers to, by id. */
  async relationships(part: string): Promise<Map<string | undefined, Relationship>> {
    const folder = posix.dirname(part);
    const name = relationshipsPart(part);
    if (!this.has(name)) return new Map();
    return new Map(
      (await this.read(name)).children.map(({ attributes: { Id, Type = '', Target = '', TargetMode } }) => [
        Id,
        {
          type: posix.basename(Type),
          target: TargetMode === 'External' ? Target : posix.resolve('/', folder, Target).slice(1),
        },
      ]),
    );
  }

  async unpack(part: string): Promise<AsyncIterable<string>> {
    const entry = this.entries.get(part.toLowerCase());
    if (!entry) throw new Error('A part is missing');
    this.unpacked += entry.uncompressedSize;
    if (this.unpacked > MOST_UNPACKED_MB * 2 ** 20)
      throw new OfficeLimitError(`unpacks to more than ${MOST_UNPACKED_MB} MB`);
    return (await this.zip.openReadStreamPromise(entry)).setEncoding('utf8');
  }
}
