// "charsift": what the package exports is kept for ever. tests/surface/javascript.txt pins it.

export type { Bytes, ByteSource } from "./arguments.js";
export type { Candidate, Decision, DocumentType, Evidence, Source, SourceOptions } from "./decision.js";
export type { DecodedDocument, DecodeOptions, Detection, ResponseLike } from "./decoding.js";
export { decode, decodeResponse, detect, detectAll, sniff } from "./decoding.js";
export { encode, type EncodeOptions } from "./encoding.js";
export { type EncodingInfo, encodings } from "./encodings.js";
export { MalformedError, UnknownEncodingError, UnmappableError } from "./errors.js";
export type { Context, EscapeOptions, PercentOptions } from "./escaping.js";
export { escape, percentDecode, percentEncode, unescape } from "./escaping.js";
export type { Change, Explanation, FixOptions, Guess, RepairOptions, Suspicion } from "./repair.js";
export { explain, fix } from "./repair.js";
export { DecodeStream, EncodeStream, FixStream } from "./web-streams.js";
