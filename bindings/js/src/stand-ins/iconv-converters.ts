// Decoders and encoders that take iconv-lite's names and options.

import { type Bytes, type Options, toBytes, toOptions, toText } from "../arguments.js";
import { malformed } from "../decoding.js";
import { EncodeConverter } from "../encoding.js";
import { findEncoding } from "../encodings.js";
import { UnknownEncodingError, UnmappableError } from "../errors.js";
import { type Converter, type Faults, Job } from "../job.js";
import { PairJoiner } from "../strings.js";

/** A name, or the number of a code page. */
export type Encoding = string | number;

export interface DecodeOptions {
  /** Whether to drop the encoding's own byte order mark; true by default. */
  stripBOM?: boolean;
  /** For "utf-16" and "utf-32" without a byte order mark. */
  defaultEncoding?: string;
  /** Whether to throw at malformed bytes. */
  fatal?: boolean;
}

export interface EncodeOptions {
  /** True by default only for "utf-16" and "utf-32". */
  addBOM?: boolean | null;
  /** Gives what to write in place of `?`, for a character that the encoding lacks. `index` counts the chunk's code points. */
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- A handler may only watch.
  invalidCharHandler?: (character: string, index: number) => string | false | void;
}

/** Programs pass one object in both directions. */
const ANY_OPTIONS = {
  stripBOM: "boolean",
  defaultEncoding: "string",
  fatal: "boolean",
  addBOM: "boolean",
  invalidCharHandler: "function",
} as const;

/** iconv-lite's names that charsift does not otherwise know, or knows as another encoding. */
const OWN_NAMES = new Map([
  ["ucs2", "utf-16le"],
  ["ucs4", "utf-32"],
  ["utf16", "utf-16"],
  ["utf32", "utf-32"],
  ["turkish8", "ISO-8859-9"],
  ["thai8", "ISO-8859-11"],
  ["ms31j", "Shift_JIS"],
]);
const found = new Map<Encoding, string>();
const MOST_FOUND = 100;

/** Our name for it. iconv-lite heeds only letters and digits, and drops a year at the end. */
export function findName(encoding: Encoding): string | undefined {
  if (found.has(encoding)) return found.get(encoding);
  const typed = typeof encoding === "number" ? String(encoding) : toText(encoding, "the encoding");
  const plain = typed.toLowerCase().replace(/:\d{4}$|[^0-9a-z]/g, "");
  const name =
    OWN_NAMES.get(plain) ??
    findEncoding(plain.replace(/^(win|csibm|)(?=\d+$)/, "cp"))?.name ??
    findEncoding(plain)?.name;
  if (name !== undefined && found.size < MOST_FOUND) found.set(encoding, name);
  return name;
}

function toName(encoding: Encoding): string {
  const name = findName(encoding);
  // raw-body, and so Express, knows an unsupported charset by these words.
  if (name === undefined) throw new UnknownEncodingError(`Encoding not recognized: '${String(encoding)}'`);
  return name;
}

/** Decodes in the named encoding. "utf-16" and "utf-32" wait for the bytes that show their order. */
export class NamedDecoder implements Converter<string> {
  readonly #options: DecodeOptions;
  #encoding: string;
  #job: Job<[text: string, stopped: number], [Faults]> | undefined;
  #held: number[] = [];

  constructor(encoding: Encoding, options?: DecodeOptions) {
    toOptions(options, ANY_OPTIONS);
    this.#options = options ?? {};
    this.#encoding = toName(encoding);
    if (!["utf-16", "utf-32"].includes(this.#encoding)) this.#job = this.#open();
  }

  write(chunk: unknown, last: boolean): string {
    const bytes = toBytes(chunk);
    if (!this.#job) {
      const start = [...this.#held, ...bytes.subarray(0, 4)];
      if (start.length < 4 && !last) {
        this.#held = start;
        return "";
      }
      this.#encoding = this.#withOrder(start);
      this.#job = this.#open();
      return this.write(Uint8Array.from(this.#held), false) + this.write(bytes, last);
    }
    const job = this.#job;
    return job.step(last, () => {
      const [text, stopped] = job.feed(bytes, last);
      if (stopped) throw malformed(this.#encoding, job.report()[0]);
      return text;
    });
  }

  close(): void {
    this.#job?.close();
  }

  #withOrder([first, second, , fourth]: readonly number[]): string {
    if (first === 0xff && second === 0xfe) return `${this.#encoding}le`;
    // No code point has a bit in its highest byte.
    const isBig = this.#encoding === "utf-16" ? first === 0xfe && second === 0xff : first === 0 && Boolean(fourth);
    if (isBig) return `${this.#encoding}be`;
    return this.#options.defaultEncoding ? toName(this.#options.defaultEncoding) : `${this.#encoding}le`;
  }

  #open(): Job<[string, number], [Faults]> {
    return new Job("decode", [
      ["encoding", this.#encoding],
      ["errors", this.#options.fatal ? "strict" : "replace"],
      ["keep_bom", String(this.#options.stripBOM === false)],
    ]);
  }
}

const AS_BROWSER: Options = [["as_browser", "true"]];

/** Writes as a browser does, with `?` for what the encoding lacks. */
export class NamedEncoder implements Converter<Bytes> {
  readonly #encoding: string;
  readonly #handler: EncodeOptions["invalidCharHandler"];
  readonly #encoder: EncodeConverter;
  readonly #joiner = new PairJoiner();
  readonly #holds = new Map<string, boolean>();

  constructor(encoding: Encoding, options?: EncodeOptions) {
    toOptions(options, ANY_OPTIONS);
    this.#encoding = toName(encoding);
    this.#handler = options?.invalidCharHandler;
    const bom: Options = typeof options?.addBOM === "boolean" ? [["bom", String(options.addBOM)]] : [];
    this.#encoder = new EncodeConverter(this.#encoding, { errors: "replace" }, [...AS_BROWSER, ...bom]);
  }

  write(chunk: unknown, last: boolean): Bytes {
    if (!this.#handler) return this.#encoder.write(chunk, last);
    const characters = Array.from(this.#joiner.take(toText(chunk), last), (character, index) =>
      this.#canWrite(character) ? character : this.#substitute(character, index),
    );
    return this.#encoder.write(characters.join(""), last);
  }

  close(): void {
    this.#encoder.close();
  }

  #substitute(character: string, index: number): string {
    const given: unknown = this.#handler?.(character, index);
    if (given === undefined || given === false) return character;
    if (typeof given !== "string")
      throw new TypeError("invalidCharHandler must give a string or nothing; to cancel, throw");
    const lacked = Array.from(given).find((each) => !this.#canWrite(each));
    if (lacked) throw new UnmappableError(`invalidCharHandler gave it, and ${this.#encoding} lacks it`, lacked, index);
    return given;
  }

  #canWrite(character: string): boolean {
    if (!this.#holds.has(character)) {
      try {
        new EncodeConverter(this.#encoding, {}, AS_BROWSER).write(character, true);
        this.#holds.set(character, true);
      } catch (error) {
        if (!(error instanceof UnmappableError)) throw error;
        this.#holds.set(character, false);
      }
    }
    return this.#holds.get(character) === true;
  }
}
