import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import type { Source } from './source.js';

/** The tokenizer's own numbers for the states that we tell apart. */
enum State {
  Text = 1,
  BeforeTagName = 2,
  InTagName = 3,
  BeforeClosingTagName = 5,
  InClosingTagName = 6,
  BeforeAttributeName = 8,
  InAttributeName = 9,
  BeforeAttributeValue = 11,
  InAttributeValueDq = 12,
  InAttributeValueNq = 14,
  InSpecialComment = 21,
  InCommentLike = 22,
}

/**
 * All that we use of the tokenizer's private side. Its version is pinned and bundled, and `tokenizer.test.ts` compares
 * this subclass with the stock one.
 */
interface Internals extends Pick<Tokenizer, 'end' | 'pause' | 'running'> {
  state: State;
  buffer: string;
  offset: number;
  index: number;
  sectionStart: number;
  parse(): void;
  shouldContinue(): boolean;
  stateText(code: number): void;
  stateBeforeTagName(code: number): void;
  stateInTagName(code: number): void;
  stateBeforeClosingTagName(code: number): void;
  stateInClosingTagName(code: number): void;
  stateBeforeAttributeName(code: number): void;
  stateInAttributeName(code: number): void;
  stateBeforeAttributeValue(code: number): void;
  stateInAttributeValueDoubleQuotes(code: number): void;
  stateCDATASequence(code: number): void;
}

const OpenTokenizer = Tokenizer as unknown as new (...args: ConstructorParameters<typeof Tokenizer>) => Internals;

/** The bytes so far, and those from `textStart` on as text. */
type Readable = Pick<Source, 'bytes' | 'length' | 'text' | 'textStart'>;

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

  /**
   * Reads from `position` until the source ends or `pause` is called, and returns where it stopped. The stock loop
   * compares the state with each of 26 in turn. This one tries the usual states, in the order in which they come.
   */
  read({ bytes, length: end, text, textStart }: Readable, position: number): number {
    this.buffer = text;
    this.offset = textStart;
    this.running = true;
    this.index = position;
    while (this.index < end && this.running) {
      if (this.is(State.Text)) {
        this.stateText(bytes[this.index]);
        if (++this.index === end) break;
      }
      if (this.is(State.BeforeTagName)) {
        this.stateBeforeTagName(bytes[this.index]);
        if (++this.index === end) break;
      }
      if (this.is(State.BeforeClosingTagName)) {
        this.stateBeforeClosingTagName(bytes[this.index]);
        if (++this.index === end) break;
      }
      if (this.is(State.InClosingTagName)) {
        this.stateInClosingTagName(this.skipName(bytes, end));
        this.index++;
      } else if (this.is(State.InTagName)) {
        this.stateInTagName(this.skipName(bytes, end));
        this.index++;
      } else if (this.is(State.BeforeAttributeName)) this.readAttributes(bytes, end);
      else this.parse();
    }
    return this.index;
  }

  private readAttributes(bytes: Uint8Array, end: number): void {
    do {
      this.stateBeforeAttributeName(bytes[this.index]);
      if (++this.index === end || !this.is(State.InAttributeName)) continue;
      this.stateInAttributeName(this.skipName(bytes, end));
      if (++this.index === end || !this.is(State.BeforeAttributeValue)) continue;
      this.stateBeforeAttributeValue(bytes[this.index]);
      if (++this.index === end || !this.is(State.InAttributeValueDq)) continue;
      this.stateInAttributeValueDoubleQuotes(bytes[this.index]);
      this.index++;
    } while (this.index < end && this.is(State.BeforeAttributeName));
  }

  private is(state: State): boolean {
    return this.state === state;
  }

  /** The stock loop hands back once it is in text or between attributes again. */
  override shouldContinue(): boolean {
    return this.state !== State.Text && this.state !== State.BeforeAttributeName && super.shouldContinue();
  }

  /** Where the text, name, value or comment that is being read began. Move it when its bytes move. */
  get tokenStart(): number {
    return this.sectionStart;
  }

  set tokenStart(position: number) {
    this.sectionStart = position;
  }

  get isInValue(): boolean {
    return this.state >= State.InAttributeValueDq && this.state <= State.InAttributeValueNq;
  }

  get isInComment(): boolean {
    return this.state === State.InSpecialComment || this.state === State.InCommentLike;
  }

  /** Replaces the tokenizer's own loop with a native search. */
  fastForwardTo(code: number): boolean {
    const found = this.buffer.indexOf(String.fromCharCode(code), this.index - this.offset + 1);
    this.index = this.offset + (found < 0 ? this.buffer.length - 1 : found);
    return found >= 0;
  }

  /** The tokenizer would report what it has at the end of each chunk. */
  cleanup(): void {}

  /** HTML has no CDATA sections. Once the sequence fails to match, the tag is the comment that browsers take it for. */
  override stateCDATASequence(code: number): void {
    super.stateCDATASequence(code === 0x3e ? code : 0);
  }

  private skipName(bytes: Uint8Array, end: number): number {
    const last = end - 1;
    let at = this.index;
    // What ends a name is `>` or lies below it, where digits and hyphens are too.
    while (at < last && (bytes[at] > 0x3e || mayEndName[bytes[at]] === 0)) at++;
    this.index = at;
    return bytes[at];
  }
}
