import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';

/**
 * All that we use of the tokenizer's private side. Its version is pinned and bundled, and `tokenizer.test.ts` compares
 * this subclass with the stock one.
 */
interface Internals extends Pick<Tokenizer, 'end' | 'pause' | 'running'> {
  state: number;
  buffer: string;
  offset: number;
  index: number;
  sectionStart: number;
  parse(): void;
  stateInTagName(code: number): void;
  stateInClosingTagName(code: number): void;
  stateInAttributeName(code: number): void;
  stateCDATASequence(code: number): void;
}

const OpenTokenizer = Tokenizer as unknown as new (...args: ConstructorParameters<typeof Tokenizer>) => Internals;
const valueStates = [12, 13, 14];
const commentStates = [21, 22];

const mayEndName = new Uint8Array(256);
for (const character of ' \t\n\f\r/>=') mayEndName[character.charCodeAt(0)] = 1;

/**
 * htmlparser2's tokenizer, which still makes every decision, but is spared the characters that cannot change its state,
 * and reports each text and value whole, wherever chunks cut it.
 */
export class SkippingTokenizer extends OpenTokenizer {
  constructor(callbacks: TokenizerCallbacks) {
    super({ decodeEntities: false, recognizeSelfClosing: true }, callbacks);
  }

  /** Reads `text`, which starts at the position `base`, from `position` until it ends or `pause` is called. */
  read(text: string, base: number, position: number): number {
    this.buffer = text;
    this.offset = base;
    this.index = position;
    this.running = true;
    this.parse();
    return this.index;
  }

  /** Where the text, name, value or comment that is being read began. Move it when its bytes move. */
  get tokenStart(): number {
    return this.sectionStart;
  }

  set tokenStart(position: number) {
    this.sectionStart = position;
  }

  get isInValue(): boolean {
    return valueStates.includes(this.state);
  }

  get isInComment(): boolean {
    return commentStates.includes(this.state);
  }

  /** Replaces the tokenizer's own loop with a native search. */
  fastForwardTo(code: number): boolean {
    const found = this.buffer.indexOf(String.fromCharCode(code), this.index - this.offset + 1);
    this.index = this.offset + (found < 0 ? this.buffer.length - 1 : found);
    return found >= 0;
  }

  /** The tokenizer would report what it has at the end of each chunk. */
  cleanup(): void {}

  override stateInTagName(): void {
    super.stateInTagName(this.skipName());
  }

  override stateInClosingTagName(): void {
    super.stateInClosingTagName(this.skipName());
  }

  override stateInAttributeName(): void {
    super.stateInAttributeName(this.skipName());
  }

  /** HTML has no CDATA sections. Once the sequence fails to match, the tag is the comment that browsers take it for. */
  override stateCDATASequence(code: number): void {
    super.stateCDATASequence(code === 0x3e ? code : 0);
  }

  private skipName(): number {
    const { buffer, offset } = this;
    const last = buffer.length - 1;
    let at = this.index - offset;
    while (at < last && mayEndName[buffer.charCodeAt(at)] === 0) at++;
    this.index = at + offset;
    return buffer.charCodeAt(at);
  }
}
