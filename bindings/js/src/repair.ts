// Undoing encoding damage.

import { type Bytes, type ByteSource, type Options, toContent, toOptions } from "./arguments.js";
import type { Optional } from "./decision.js";
import { encode, refuseLoneSurrogates } from "./encoding.js";
import { MalformedError } from "./errors.js";
import { type Converter, type Faults, Job } from "./job.js";
import { aroundSurrogates, indexFinder, PairJoiner } from "./strings.js";

export type RepairOptions = Optional<{
  /** Also expand HTML character references. */
  references: boolean;
  /** Also turn curly quotes, dashes and the like into ASCII. */
  typography: boolean;
  /** For bytes: the encoding of those that are not UTF-8. It is detected if it is not given. */
  legacy: string;
  /** Name the misreading: the encoding that the text was written in, and the one that it was wrongly read in. */
  written: string;
  readAs: string;
  /** Also guess the characters that were lost. Outside Node, this needs `loadLexicon` of "charsift/lexicon". */
  guess: boolean;
  /** An older, intact copy, from which lost characters are restored. */
  original: string | ByteSource;
  /** Repair a whole document through its escapes and references; "auto" tells the type from the content. */
  type: "auto" | "text" | "json" | "csv" | "html" | "xml";
  /** Only these keys of JSON or columns of CSV. */
  fields: readonly string[];
}>;

export type FixOptions = RepairOptions &
  Optional<{
    /** Also normalize, as `String.prototype.normalize` does. Only for plain text. */
    form: "NFC" | "NFD" | "NFKC" | "NFKD";
  }>;

const REPAIR_OPTIONS = {
  references: "boolean",
  typography: "boolean",
  legacy: "string",
  written: "string",
  readAs: "string",
  guess: "boolean",
  original: "content",
  type: "string",
  fields: "strings",
} as const satisfies Record<keyof RepairOptions, unknown>;

/** A run of text that was changed. */
export interface Change {
  /** Where it stood in the input: indexes in a string, byte offsets in bytes. */
  start: number;
  end: number;
  /** Counted from 1. */
  line: number;
  before: string;
  after: string;
  /** What had happened, such as "UTF-8 read as windows-1252, twice". */
  story: string;
  /** Null unless `after` is a guess. A guess may change what an earlier change has written. */
  guess: Guess | null;
}

export interface Guess {
  /** The chance that it is right. */
  confidence: number;
  /** The next likeliest first. */
  alternatives: { text: string; confidence: number }[];
}

/** Text that looks garbled and was left as it is, or bytes that were decoded although their encoding is unsure. */
export interface Suspicion {
  /** The likeliest explanation; null if none fits. */
  story: string | null;
  /** For the first place: the next likeliest that gives other text. */
  runnerUp: string | null;
  decoded: boolean;
  /** Unless `decoded`: the first place, and what `story` would make of it. */
  text: string;
  reading: string;
  /** How many places there are, and where the first is. */
  count: number;
  start: number;
  line: number;
}

export interface Explanation {
  /** What `fix` gives. */
  text: string;
  changes: Change[];
  /** One for each story. */
  suspicions: Suspicion[];
  /** Sentences on what was lost, or looks garbled and was left as it is. */
  warnings: string[];
  /** A stable code for each of `warnings`, in the same order. */
  warningCodes: string[];
}

type ChangeReply = [
  start: number,
  end: number,
  line: number,
  before: string,
  after: string,
  story: string,
  guess?: GuessReply,
];
type GuessReply = [confidence: number, ...alternatives: [text: string, confidence: number][]];
type SuspicionReply = [
  story: string,
  runnerUp: string,
  decoded: number,
  text: string,
  reading: string,
  count: number,
  start: number,
  line: number,
];
type Warning = [code: string, sentence: string];
type FixJob<Output> = Job<[ChangeReply[], Output, stopped: number], [Faults, Warning[], SuspicionReply[]]>;

/** `legacy` names the original's encoding too, so a string is put into that. */
function withOriginalAsBytes(options: Options): Options {
  const legacy = options.find(([name]) => name === "legacy")?.[1];
  if (typeof legacy !== "string") return options;
  return options.map(([name, value]) => [
    name,
    name === "original" && typeof value === "string" ? encode(value, legacy) : value,
  ]);
}

function finalReport(job: FixJob<unknown>): [Warning[], SuspicionReply[]] {
  const [, warnings, suspicions] = job.report();
  const missing = warnings.find(([code]) => code === "no-field-found");
  if (missing) throw new RangeError(missing[1]);
  return [warnings, suspicions];
}

function toWarnings(warnings: readonly Warning[]): Pick<Explanation, "warnings" | "warningCodes"> {
  return { warnings: warnings.map(([, sentence]) => sentence), warningCodes: warnings.map(([code]) => code) };
}

function toGuess([confidence, ...others]: GuessReply): Guess {
  return { confidence, alternatives: others.map(([text, chance]) => ({ text, confidence: chance })) };
}

function repair(input: string | Uint8Array, options: Options): [string, ChangeReply[], Warning[], SuspicionReply[]] {
  const job: FixJob<string> = new Job("fix", withOriginalAsBytes(options));
  return job.step(true, () => {
    const [changes, text, stopped] = job.feed(input, true);
    if (stopped) throw new MalformedError("the bytes hold binary data, which a string cannot; a FixStream keeps it", 0);
    return [text, changes, ...finalReport(job)];
  });
}

/** Undoes encoding damage, such as "cafÃ©", and leaves correct text as it is. Bytes may mix UTF-8 with legacy text. */
export function fix(text: string | ByteSource, options?: FixOptions): string {
  const given = toOptions(options, { ...REPAIR_OPTIONS, form: "string" });
  const isDocument = (options?.type ?? "text") !== "text" || Boolean(options?.fields?.length);
  if (isDocument && options?.form) throw new RangeError("form is only for plain text, since it could change markup");
  const input = toContent(text);
  if (isDocument && typeof input === "string") refuseLoneSurrogates(input);
  const fixed =
    typeof input === "string"
      ? aroundSurrogates(input, (stretch) => repair(stretch, given)[0])
      : repair(input, given)[0];
  return options?.form ? fixed.normalize(options.form.toUpperCase()) : fixed;
}

/** Repairs as `fix` does, and says what it changed and why. */
export function explain(text: string | ByteSource, options?: RepairOptions): Explanation {
  const given = toOptions(options, REPAIR_OPTIONS);
  if (typeof text === "string") refuseLoneSurrogates(text);
  const input = toContent(text);
  const [fixed, changes, warnings, suspicions] = repair(input, [...given, ["changes", "true"]]);
  const place = typeof text === "string" ? indexFinder(text) : (offset: number) => offset;
  return {
    text: fixed,
    changes: changes.map(([start, end, line, before, after, story, guess]) => {
      return { start: place(start), end: place(end), line, before, after, story, guess: guess ? toGuess(guess) : null };
    }),
    suspicions: suspicions.map(([story, runnerUp, decoded, found, reading, count, start, line]) => {
      const stories = { story: story || null, runnerUp: runnerUp || null };
      return { ...stories, decoded: decoded !== 0, text: found, reading, count, start: place(start), line };
    }),
    ...toWarnings(warnings),
  };
}

/** `fix` for a stream of strings or bytes. It gives UTF-8, and copies binary data. */
export class FixConverter implements Converter<Bytes> {
  warnings: string[] = [];
  warningCodes: string[] = [];
  readonly #job: FixJob<Bytes>;
  readonly #joiner = new PairJoiner();
  #written = 0;

  /** `more` is for options that are not public. */
  constructor(options?: RepairOptions, more: Options = []) {
    this.#job = new Job("fix", [
      ...withOriginalAsBytes(toOptions(options, REPAIR_OPTIONS)),
      ["bytes", "true"],
      ...more,
    ]);
  }

  write(chunk: unknown, last: boolean): Bytes {
    return this.#job.step(last, () => {
      const input = typeof chunk === "string" ? this.#joiner.take(chunk, last) : toContent(chunk);
      if (typeof input === "string") refuseLoneSurrogates(input, this.#written);
      this.#written += input.length;
      const [, bytes] = this.#job.feed(input, last);
      if (last) Object.assign(this, toWarnings(finalReport(this.#job)[0]));
      return bytes;
    });
  }

  close(): void {
    this.#job.close();
  }
}
