// The names of encodings.

import { toText } from "./arguments.js";
import { Engine } from "./engine.js";

export interface EncodingInfo {
  /** The Encoding Standard's name, or else IANA's, Windows' or iconv's. */
  name: string;
  /** Whether it is one of the Encoding Standard's 40. */
  web: boolean;
  /** Whether detection can answer it. */
  detectable: boolean;
}

type Reply = [name: string, web: number, detectable: number];

function toInfo([name, web, detectable]: Reply): EncodingInfo {
  return { name, web: web !== 0, detectable: detectable !== 0 };
}

/** Every encoding that can be read. */
export function encodings(): EncodingInfo[] {
  const replies = Engine.current.run([], "", (exports) => {
    exports.list_encodings();
  }) as Reply[];
  return replies.map(toInfo);
}

/** Looks up any name that the options take. */
export function findEncoding(name: string): EncodingInfo | undefined {
  const [reply] = Engine.current.run([], toText(name, "the encoding"), (exports, size) => {
    exports.find_encoding(size);
  }) as [Reply?];
  return reply && toInfo(reply);
}
