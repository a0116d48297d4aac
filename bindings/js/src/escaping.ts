// Character references and percent-encoding.

import { type ByteSource, type Options, toContent, toOptions, toText } from "./arguments.js";
import type { Optional } from "./decision.js";
import { refuseLoneSurrogates } from "./encoding.js";
import { MalformedError, UnmappableError } from "./errors.js";
import { type Faults, Job } from "./job.js";
import { aroundSurrogates, characterAt, indexFinder } from "./strings.js";

/** Where in a document the text stands. "text" is HTML's element content, where quotes need no escape. */
export type Context = "text" | "attribute" | "unquoted" | "xml" | "xml-attribute" | "xhtml";

export type EscapeOptions = Optional<{
  context: Context;
  /** Also write a reference for each character above U+007F. */
  ascii: boolean;
  style: "decimal" | "hex" | "named";
}>;

export type PercentOptions = Optional<{
  /** The part of a URL; "component" is the default. In "form", a space is a plus sign. */
  set: "component" | "path" | "query" | "special-query" | "fragment" | "userinfo" | "form" | "mailto" | "strict";
  /** That of the page, which browsers use for forms and queries. */
  encoding: string;
}>;

const PERCENT_OPTIONS = { set: "string", encoding: "string" } as const;

function rewrite(
  kind: "escape" | "unescape" | "percentEncode" | "percentDecode",
  input: string | Uint8Array,
  options: Options,
  errorAt?: (offset: number, sentence: string) => Error,
): string {
  const job = new Job<[text: string, stopped: number], [Faults, sentence?: string]>(kind, options);
  return job.step(true, () => {
    const [text, stopped] = job.feed(input, true);
    if (stopped && errorAt) {
      const [[, offset], sentence = ""] = job.report();
      throw errorAt(offset, sentence);
    }
    return text;
  });
}

/** Gives markup that a parser reads as exactly `text`. Throws an `UnmappableError` if the context cannot hold it. */
export function escape(text: string, options?: EscapeOptions): string {
  refuseLoneSurrogates(toText(text));
  const given = toOptions(options, { context: "string", ascii: "boolean", style: "string" });
  return rewrite("escape", text, given, (offset) => {
    const index = indexFinder(text)(offset);
    return new UnmappableError("no reference can stand for it here", characterAt(text, index), index);
  });
}

/** Replaces character references by their characters. In XML, a bad reference throws a `MalformedError`. */
export function unescape(text: string, options?: Optional<{ context: Context }>): string {
  const given = toOptions(options, { context: "string" });
  return aroundSurrogates(toText(text), (stretch, start) =>
    rewrite("unescape", stretch, given, (offset, sentence) => {
      const index = start + indexFinder(stretch)(offset);
      return new MalformedError(`at index ${String(index)}: ${sentence}`, index);
    }),
  );
}

/** Percent-encodes for one part of a URL, as a browser does. Bytes are taken as they are. */
export function percentEncode(text: string | ByteSource, options?: PercentOptions): string {
  const given = toOptions(options, PERCENT_OPTIONS);
  if (typeof text !== "string") return rewrite("percentEncode", toContent(text), [...given, ["encoding", "utf-8"]]);
  refuseLoneSurrogates(text);
  return rewrite("percentEncode", text, given);
}

/** Decodes percent-escapes, with U+FFFD for malformed bytes. */
export function percentDecode(text: string, options?: PercentOptions): string {
  const given = toOptions(options, PERCENT_OPTIONS);
  return aroundSurrogates(toText(text), (stretch) => rewrite("percentDecode", stretch, given));
}
