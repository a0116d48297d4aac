/** No encoding has this name. */
export class UnknownEncodingError extends RangeError {
  override readonly name = "UnknownEncodingError";
}

/** The input cannot be read: bytes that its encoding does not allow, or a bad reference in XML. */
export class MalformedError extends TypeError {
  override readonly name = "MalformedError";

  constructor(
    message: string,
    /** Where the fault starts: a byte offset in bytes, an index in a string. */
    readonly offset: number,
  ) {
    super(message);
  }
}

/** The encoding or the context cannot hold a character of the text. */
export class UnmappableError extends TypeError {
  override readonly name = "UnmappableError";

  constructor(
    /** Such as "Shift_JIS lacks it". */
    reason: string,
    readonly character: string,
    /** Its index in the text. */
    readonly offset: number,
  ) {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    super(`cannot write U+${code} at index ${String(offset)}: ${reason}`);
  }
}
