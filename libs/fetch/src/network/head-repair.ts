import type { Socket } from 'node:net';
import { FetchError, failure } from '../fetched.js';

/** Real sites send more than Node's 16 KiB, in cookies and content security policies. */
export const MAX_HEADER_BYTES = 256 * 1024;
/** Each costs a scan of all that has arrived, so an endless run of them would take the CPU from every other page. */
const MAX_INTERIMS = 32;
const ENDLESS_INTERIMS = failure('bad-response', 'the server gave no page: it sends too many interim responses');

const BLANK_LINE = /\n\r?\n/;
const INTERIM = /^HTTP\/1\.[01] 1(?!01)\d\d/;
const IRREGULAR = /[^\r]\n|\n[ \t]|\ncontent-length:(?:[^\n]*,|.*?\ncontent-length:)/is;
const LENGTH = /\r\ncontent-length:([^\r]*)/gi;

function lengthsIn(head: string): Set<string> {
  return new Set([...head.matchAll(LENGTH)].flatMap(([, value]) => value.split(',').map((each) => each.trim())));
}

/** Takes the liberties that RFC 9112 (§2.2, §5.2, §6.3) gives a client, none of which can move the body's end. */
function regular(head: string): string {
  const unfolded = head.replace(/\r?\n/g, '\r\n').replace(/\r\n[ \t]+/g, ' ');
  const [length, ...others] = lengthsIn(unfolded);
  if (length === undefined || others.length > 0) return unfolded;
  return `${unfolded.replace(LENGTH, '').slice(0, -2)}content-length: ${length}\r\n\r\n`;
}

/**
 * Mends a response's head before undici reads it. undici refuses an unasked `100 Continue`, bare line feeds, folded
 * headers and a repeated equal `Content-Length`, all of which browsers accept.
 */
export class HeadRepair {
  /** The start of the head, while more of it is awaited. */
  #held?: Buffer;
  #head = '';
  #interims = 0;
  /** Whether any byte has come since `expect`. */
  hasBegun = false;
  /** A server that needs mending is not trusted with a second request on its connection. */
  wasNeeded = false;

  constructor(private readonly socket: Socket) {
    // undici reads on this event too, and so sees only what is put back.
    socket.prependListener('readable', this.#read);
  }

  /** A request is being sent, so the next bytes are a head. */
  expect(): void {
    this.#held = Buffer.alloc(0);
    this.#head = '';
    this.#interims = 0;
    this.hasBegun = false;
  }

  /** Why undici refused the head. Its own error blames the body's length for any fault after a `Content-Length`. */
  get fault(): string {
    const lengths = lengthsIn(this.#head);
    if (!/^HTTP\/1\.[01] \d{3}[ \r]/.test(this.#head)) return 'it has no status line';
    if (this.#head.startsWith('101', 9)) return 'it switches to another protocol';
    if (lengths.size > 1) return 'it gives different values for Content-Length';
    if (lengths.size > 0 && /\ntransfer-encoding:/i.test(this.#head)) {
      return 'it has both Content-Length and Transfer-Encoding';
    }
    return [...lengths].some((length) => !/^\d+$/.test(length))
      ? 'its Content-Length is not a number'
      : 'a header has a character that HTTP forbids';
  }

  readonly #read = (): void => {
    while (this.#held) {
      const chunk: Buffer | null = this.socket.read();
      if (chunk === null) return;
      this.hasBegun = true;
      this.#take(this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk);
    }
  };

  #take(received: Buffer): void {
    let bytes = received;
    for (let head = headOf(bytes); head !== undefined; head = headOf(bytes)) {
      if (!INTERIM.test(head)) {
        this.#pass(head, bytes);
        return;
      }
      if (++this.#interims > MAX_INTERIMS) {
        this.#held = undefined;
        this.socket.destroy(new FetchError(ENDLESS_INTERIMS));
        return;
      }
      bytes = bytes.subarray(head.length);
    }
    const mayBeHttp = 'HTTP/'.startsWith(bytes.toString('latin1', 0, 5));
    if (mayBeHttp && bytes.length < 2 * MAX_HEADER_BYTES) this.#held = bytes;
    else this.#pass('', bytes);
  }

  #pass(head: string, bytes: Buffer): void {
    this.#held = undefined;
    this.wasNeeded = IRREGULAR.test(head);
    this.#head = this.wasNeeded ? regular(head) : head;
    this.socket.unshift(
      this.wasNeeded ? Buffer.concat([Buffer.from(this.#head, 'latin1'), bytes.subarray(head.length)]) : bytes,
    );
  }
}

/** The text up to and with the first blank line, if there is one. */
function headOf(bytes: Buffer): string | undefined {
  const usualEnd = bytes.indexOf('\r\n\r\n');
  const text = bytes.toString('latin1', 0, usualEnd < 0 ? bytes.length : usualEnd + 4);
  const blank = BLANK_LINE.exec(text);
  return blank ? text.slice(0, blank.index + blank[0].length) : undefined;
}
