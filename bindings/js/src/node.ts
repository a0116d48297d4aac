// "charsift/node": the streams in Node's own kind.

import type { Transform } from "node:stream";
import type { Decision } from "./decision.js";
import { DecodeConverter, type DecodeOptions } from "./decoding.js";
import { EncodeConverter, type EncodeOptions } from "./encoding.js";
import { toTransform } from "./node-transform.js";
import { FixConverter, type RepairOptions } from "./repair.js";

/** As `DecodeStream`: bytes in, strings out. */
export function createDecodeStream(
  options?: DecodeOptions,
): Transform & { readonly decision: Decision | undefined; readonly replacements: number } {
  const converter = new DecodeConverter(options);
  return Object.defineProperties(toTransform(converter, new Uint8Array(), true), {
    decision: { get: () => converter.decision },
    replacements: { get: () => converter.replacements },
  }) as ReturnType<typeof createDecodeStream>;
}

/** As `EncodeStream`: strings in, bytes out. */
export function createEncodeStream(encoding = "utf-8", options?: EncodeOptions): Transform {
  return toTransform(new EncodeConverter(encoding, options), "", false);
}

/** As `FixStream`: strings or bytes in, UTF-8 out. */
export function createFixStream(options?: RepairOptions): Transform & { readonly warnings: string[] } {
  const converter = new FixConverter(options);
  return Object.defineProperties(toTransform(converter, "", false), {
    warnings: { get: () => converter.warnings },
  }) as ReturnType<typeof createFixStream>;
}
