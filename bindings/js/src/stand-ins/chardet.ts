// "charsift/chardet": detection in the shape that npm's chardet gives it. In Node, chardet-node.ts takes its place.

import type { ByteSource } from "../arguments.js";
import { detectAll } from "../decoding.js";

export interface Match {
  /** From 0 to 100. */
  confidence: number;
  name: string;
  lang?: string;
}

/** chardet's names for the same decoders. */
const NAMES = new Map([
  ["US-ASCII", "ASCII"],
  ["GBK", "GB18030"],
  ["gb18030", "GB18030"],
]);

/** The likeliest first; none for what is not text. */
export function analyse(bytes: ByteSource): Match[] {
  return detectAll(bytes).flatMap(({ encoding, confidence, language }) => {
    if (encoding === null) return [];
    const match = { confidence: Math.round(100 * confidence), name: NAMES.get(encoding) ?? encoding };
    return [language === null ? match : { ...match, lang: language }];
  });
}

export function detect(bytes: ByteSource): string | null {
  return analyse(bytes)[0]?.name ?? null;
}

export default { analyse, detect };
