// Text to bytes.

import { type Bytes, type Options, toOptions, toText } from "./arguments.js";
import type { Optional } from "./decision.js";
import { UnmappableError } from "./errors.js";
import { type Converter, type Faults, Job } from "./job.js";
import { characterAt, findLoneSurrogate, indexFinder, PairJoiner, withoutLoneSurrogates } from "./strings.js";

export type EncodeOptions = Optional<{
  /** For a character that the encoding lacks: throw (the default), write `?`, leave it out, or write `&#N;`. */
  errors: "strict" | "replace" | "ignore" | "xmlcharrefreplace";
  /** Whether EBCDIC's byte 15 is U+0085 or a line feed. */
  ebcdicNewline: "nel" | "lf";
}>;

export function refuseLoneSurrogates(text: string, start = 0): void {
  const index = findLoneSurrogate(text);
  if (index >= 0) throw new UnmappableError("it is half of a surrogate pair", text.charAt(index), start + index);
}

export class EncodeConverter implements Converter<Bytes> {
  readonly #job: Job<[bytes: Bytes, stopped: number], [Faults, encoding: string, fedBefore: number]>;
  readonly #errors: string;
  readonly #joiner = new PairJoiner();
  #written = 0;

  /** `more` is for options that are not public. */
  constructor(encoding: string, options?: EncodeOptions, more: Options = []) {
    const given = toOptions(options, { errors: "string", ebcdicNewline: "string" });
    this.#job = new Job("encode", [["encoding", toText(encoding, "the encoding")], ...given, ...more]);
    this.#errors = options?.errors?.toLowerCase() ?? "strict";
  }

  write(chunk: unknown, last: boolean): Bytes {
    return this.#job.step(last, () => {
      let text = this.#joiner.take(toText(chunk), last);
      if (this.#errors === "strict") refuseLoneSurrogates(text, this.#written);
      if (this.#errors === "ignore" && findLoneSurrogate(text) >= 0) text = withoutLoneSurrogates(text);
      const [bytes, stopped] = this.#job.feed(text, last);
      if (stopped) {
        const [[, offset], encoding, fedBefore] = this.#job.report();
        const index = indexFinder(text)(offset - fedBefore);
        const advice = this.#errors === "strict" ? "; the option errors says what to write instead" : "";
        throw new UnmappableError(`${encoding} lacks it${advice}`, characterAt(text, index), this.#written + index);
      }
      this.#written += text.length;
      return bytes;
    });
  }

  close(): void {
    this.#job.close();
  }
}

/**
 * Encodes with the web's mappings, so that the bytes read back as the same text. A byte order mark is written for
 * "utf-8-sig", "utf-16" and "utf-32".
 */
export function encode(text: string, encoding = "utf-8", options?: EncodeOptions): Bytes {
  return new EncodeConverter(encoding, options).write(text, true);
}
