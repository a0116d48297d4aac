// Deciding a document's encoding, and decoding it.

import { type ByteSource, type Options, toBytes, toOptions } from "./arguments.js";
import {
  type Decision,
  type DecisionReply,
  deferDetails,
  type Optional,
  SOURCE_OPTIONS,
  type SourceOptions,
  toDecision,
} from "./decision.js";
import { Engine } from "./engine.js";
import { MalformedError } from "./errors.js";
import { type Converter, type Faults, Job } from "./job.js";

export type DecodeOptions = SourceOptions &
  Optional<{
    /** For malformed bytes: write U+FFFD (the default), throw a `MalformedError`, or leave them out. */
    errors: "replace" | "strict" | "ignore";
  }>;

const DECODE_OPTIONS = { ...SOURCE_OPTIONS, errors: "string" } as const;

/**
 * To check a declaration against the bytes takes longer than to decode them, so between these sizes it waits until it
 * is asked for. Below, it is quick; above, it reads only a small part, and the copy that waiting needs is large.
 */
const LEAST_DEFERRED = 1 << 10;
const MOST_DEFERRED = 16 << 20;

export interface DecodedDocument extends Decision {
  /** Without a byte order mark. */
  text: string;
  /** How many malformed sequences were replaced or left out. */
  replacements: number;
}

/** What `decodeResponse` needs of the result of `fetch`. */
export interface ResponseLike {
  readonly url?: string;
  readonly headers: { get(name: string): string | null };
  arrayBuffer(): Promise<ArrayBufferLike>;
}

export interface Detection {
  /** "US-ASCII" for ASCII, and null for what is not text. */
  encoding: string | null;
  confidence: number;
  /** A BCP 47 tag, if the text shows its language. */
  language: string | null;
}

export function malformed(encoding: string, [, offset]: Faults): MalformedError {
  return new MalformedError(`the bytes at offset ${String(offset)} are not valid ${encoding}`, offset);
}

function decide(data: ByteSource, given: Options, isDetection: boolean): Decision {
  // To seek meta elements through a whole page takes ten times as long as detection.
  const [reply] = Engine.current.run(
    isDetection ? [["trust", "bytes"], ...given] : given,
    toBytes(data),
    (exports, size) => {
      exports.sniff_input(size, Number(!isDetection));
    },
  ) as [DecisionReply];
  return toDecision(reply);
}

/** Decides the encoding as `decode` does, without decoding. */
export function sniff(data: ByteSource, options?: SourceOptions): Decision {
  return decide(data, toOptions(options, SOURCE_OPTIONS), false);
}

/** Decodes a document as a browser would, and detects the encoding where nothing declares it. */
export function decode(data: ByteSource, options?: DecodeOptions): DecodedDocument {
  const given = toOptions(options, DECODE_OPTIONS);
  const bytes = toBytes(data);
  const [text, faults, reply, isWhole, stopped] = Engine.current.run(given, bytes, (exports, size) => {
    exports.decode_input(size, Number(size < LEAST_DEFERRED || size > MOST_DEFERRED));
  }) as [string, Faults, DecisionReply, number, number];
  const decision = toDecision(reply);
  if (stopped) throw malformed(decision.encoding, faults);
  if (!isWhole) {
    const copy = new Uint8Array(bytes); // The caller may fill its buffer anew.
    deferDetails(decision, () => decide(copy, given, false));
  }
  return Object.assign(decision, { text, replacements: faults[0] });
}

/** Reads the body of a response of `fetch`, and decodes it with its Content-Type and URL. */
export async function decodeResponse(response: ResponseLike, options?: DecodeOptions): Promise<DecodedDocument> {
  if (typeof (response as Partial<ResponseLike> | undefined)?.arrayBuffer !== "function") {
    throw new TypeError("expected a Response, as in decodeResponse(await fetch(url))");
  }
  toOptions(options, DECODE_OPTIONS); // A body can be read only once, so a wrong option is refused first.
  const contentType = options?.contentType ?? response.headers.get("content-type");
  return decode(await response.arrayBuffer(), { ...options, contentType, hintUrl: options?.hintUrl ?? response.url });
}

/** The decision behind `detect`, and its readings, the best first. */
export function findReadings(data: ByteSource, options?: SourceOptions): [Decision, Detection, ...Detection[]] {
  const decision = decide(data, toOptions(options, SOURCE_OPTIONS), true);
  if (decision.ascii) return [decision, { encoding: "US-ASCII", confidence: 1, language: decision.language }];
  if (decision.binary) return [decision, { encoding: null, confidence: 0, language: null }];
  const shorten = ({ encoding, confidence, language }: Detection): Detection => ({ encoding, confidence, language });
  return [decision, shorten(decision), ...decision.alternatives.map(shorten)];
}

/** Guesses the encoding. A declaration at the document's start counts, unless the bytes contradict it. */
export function detect(data: ByteSource, options?: SourceOptions): Detection {
  return findReadings(data, options)[1];
}

/** What `detect` gives, and then the other readings. */
export function detectAll(data: ByteSource, options?: SourceOptions): Detection[] {
  const [, ...readings] = findReadings(data, options);
  return readings;
}

/** `decode` for a stream. It holds back about 1 MiB at most while the encoding is open. */
export class DecodeConverter implements Converter<string> {
  decision: Decision | undefined;
  replacements = 0;
  readonly #job: Job<[text: string, stopped: number], [Faults, isFinal: number, DecisionReply]>;

  constructor(options?: DecodeOptions) {
    this.#job = new Job("load", toOptions(options, DECODE_OPTIONS));
  }

  write(chunk: unknown, last: boolean): string {
    return this.#job.step(last, () => {
      const [text, stopped] = this.#job.feed(toBytes(chunk), last);
      const [faults, isFinal, reply] = this.#job.report();
      this.replacements = faults[0];
      if (stopped) throw malformed(toDecision(reply).encoding, faults);
      if (isFinal) this.decision ??= toDecision(reply);
      return text;
    });
  }

  close(): void {
    this.#job.close();
  }
}
