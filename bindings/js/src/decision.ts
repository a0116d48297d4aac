// What is known about a document, and what is decided.

import type { OptionTypes } from "./arguments.js";

export type DocumentType = "html" | "xml" | "css" | "script" | "json" | "text";
/** Where an encoding came from, strongest first. */
export type Source =
  | "bom"
  | "user"
  | "header"
  | "meta"
  | "directive"
  | "xml-declaration"
  | "css-charset"
  | "link"
  | "detected"
  | "default";

/** An option that is undefined or null is not given, so a header that may be missing can be passed as it is. */
export type Optional<Options> = { readonly [Name in keyof Options]?: Options[Name] | null | undefined };

/** What is known about a document besides its bytes. */
export type SourceOptions = Optional<{
  /** The HTTP header. */
  contentType: string;
  /** Your own choice, which only a byte order mark overrides. */
  encoding: string;
  /** Else from the header, the file name's extension, or the content. */
  type: DocumentType;
  fileName: string;
  /** What wins when the bytes contradict a declaration. */
  trust: "declared" | "bytes";
  /** The label that the linking page gives or has. */
  linkCharset: string;
  /** Where the document came from; its top-level domain steers detection. */
  hintUrl: string;
  /** The likely language, such as "ru" or "zh-TW". */
  hintLanguage: string;
  /** The only encodings that detection may choose. */
  candidates: readonly string[];
  /** The encoding of HTML and text that give no sign. */
  default: string;
  /** Whether EBCDIC's byte 15 is U+0085 or a line feed. */
  ebcdicNewline: "nel" | "lf";
  /** Whether to fill each `sample`. */
  samples: boolean;
}>;

export const SOURCE_OPTIONS = {
  contentType: "string",
  encoding: "string",
  type: "string",
  fileName: "string",
  trust: "string",
  linkCharset: "string",
  hintUrl: "string",
  hintLanguage: "string",
  candidates: "strings",
  default: "string",
  ebcdicNewline: "string",
  samples: "boolean",
} as const satisfies OptionTypes & Record<keyof SourceOptions, unknown>;

/** One way to read the bytes. */
export interface Candidate {
  /** Its name on the web, such as "Shift_JIS". */
  encoding: string;
  /** The chance that it gives the right text. */
  confidence: number;
  /** A BCP 47 tag, if the text shows its language. */
  language: string | null;
  /** With the option `samples`: a few words as it reads them, from a place where the candidates differ. */
  sample: string;
}

/** One place that names an encoding. */
export interface Evidence {
  source: Source;
  /** As it was written. */
  label: string;
  /** Null if the label is unknown or does not count here. */
  encoding: string | null;
  /** The label's byte offset, if it is in the document. */
  offset: number | null;
  /** Why it does not mean what it says, if it does not. */
  note: string;
}

/** A document's encoding, and how that was found. */
export interface Decision extends Candidate {
  source: Source;
  type: DocumentType;
  /** Whether all of the document is ASCII. */
  ascii: boolean;
  /** Whether it is not text at all. */
  binary: boolean;
  /** Sentences on whatever makes the result doubtful. */
  warnings: string[];
  /** A stable code for each of `warnings`, in the same order. */
  warningCodes: string[];
  /** Other readings, likeliest first; none for a declaration that nothing contradicts. */
  alternatives: Candidate[];
  /** Every label that was found, strongest first. */
  evidence: Evidence[];
}

type CandidateReply = [encoding: string, confidence: number, language: string, sample: string];
type EvidenceReply = [source: Source, label: string, encoding: string, offset: number, note: string];
export type DecisionReply = [
  best: CandidateReply,
  source: Source,
  type: DocumentType,
  ascii: number,
  binary: number,
  warnings: string[],
  warningCodes: string[],
  alternatives: CandidateReply[],
  evidence: EvidenceReply[],
];

function toCandidate([encoding, confidence, language, sample]: CandidateReply): Candidate {
  return { encoding, confidence, language: language || null, sample };
}

function toEvidence([source, label, encoding, offset, note]: EvidenceReply): Evidence {
  return { source, label, encoding: encoding || null, offset: offset < 0 ? null : offset, note };
}

export function toDecision(reply: DecisionReply): Decision {
  const [best, source, type, ascii, binary, warnings, warningCodes, alternatives, evidence] = reply;
  return Object.assign(toCandidate(best), {
    source,
    type,
    ascii: ascii !== 0,
    binary: binary !== 0,
    warnings,
    warningCodes,
    alternatives: alternatives.map(toCandidate),
    evidence: evidence.map(toEvidence),
  });
}

/** Makes all but the encoding and its source come from `decide`, which is called when one of them is first read. */
export function deferDetails(decision: Decision, decide: () => Decision): void {
  let details: Decision | (() => Decision) = decide;
  const whole = (): Decision => (details = typeof details === "function" ? details() : details);
  for (const key of Object.keys(decision) as (keyof Decision)[]) {
    if (key === "encoding" || key === "source") continue;
    Object.defineProperty(decision, key, {
      get: () => whole()[key],
      set: (value: unknown) => Object.assign(whole(), { [key]: value }),
    });
  }
  // Node's console would show "[Getter/Setter]".
  Object.defineProperty(decision, Symbol.for("nodejs.util.inspect.custom"), { value: () => ({ ...decision }) });
}
