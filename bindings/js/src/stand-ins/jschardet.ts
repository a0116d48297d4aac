// "charsift/jschardet": detection in the shape that jschardet gives it.

import { type ByteSource, toOptions } from "../arguments.js";
import { findReadings, sniff } from "../decoding.js";
import { encodings } from "../encodings.js";

export interface IDetectedMap {
  encoding: string | null;
  confidence: number;
  language: string | null;
  mimeType: string | null;
}

export interface IOptionsMap {
  /** `detectAll` leaves out the other readings below this confidence; 0.2 by default. */
  minimumThreshold?: number;
  detectEncodings?: string[];
  excludeEncodings?: string[];
}

const NAMES = new Map([
  ["US-ASCII", "ascii"],
  ["UTF-8", "utf-8"],
]);
const MEDIA_TYPES = {
  html: "text/html",
  xml: "text/xml",
  css: "text/css",
  script: "text/javascript",
  json: "application/json",
  text: "text/plain",
};

let detectable: string[] | undefined;
let logs = false;

/** A string stands for bytes, one in each character. One that cannot is text, and is taken as UTF-8. */
function toBytes(text: string): Uint8Array {
  return /[^\0-\xff]/.test(text) ? new TextEncoder().encode(text) : Uint8Array.from(text, (c) => c.charCodeAt(0));
}

/** The name that detection answers for an encoding: ISO-8859-1 is read as windows-1252. Throws for an unknown one. */
function answerFor(encoding: string): string {
  return sniff(new Uint8Array(), { encoding }).encoding;
}

/** Undefined if any will do. An encoding that we cannot detect is never the answer, so it may be named. */
function candidatesFor(options: IOptionsMap | undefined): string[] | undefined {
  toOptions(options, { minimumThreshold: "number", detectEncodings: "strings", excludeEncodings: "strings" });
  const { detectEncodings, excludeEncodings } = options ?? {};
  if (!detectEncodings && !excludeEncodings?.length) return undefined;
  const [wanted, excluded] = [detectEncodings, excludeEncodings].map((names) => names && Array.from(names, answerFor));
  detectable ??= encodings().flatMap(({ name, detectable }) => (detectable ? answerFor(name) : []));
  return detectable.filter((name) => (wanted?.includes(name) ?? true) && !excluded?.includes(name));
}

/** From now on, each call logs all its readings. */
export function enableDebug(): void {
  logs = true;
}

function readings(data: string | ByteSource, options?: IOptionsMap): [IDetectedMap, ...IDetectedMap[]] {
  const bytes = typeof data === "string" ? toBytes(data) : data;
  const candidates = candidatesFor(options);
  const [decision, ...found] = findReadings(bytes, { candidates });
  const mimeType = decision.binary ? "application/octet-stream" : MEDIA_TYPES[decision.type];
  if (logs) console.log(found);
  if (candidates?.length === 0 || found[0].confidence === 0)
    return [{ encoding: null, confidence: 0, language: null, mimeType }];
  return found.map(({ encoding, confidence, language }) => {
    return { encoding: encoding && (NAMES.get(encoding) ?? encoding), confidence, language, mimeType };
  }) as [IDetectedMap, ...IDetectedMap[]];
}

export function detect(data: string | ByteSource, options?: IOptionsMap): IDetectedMap {
  return readings(data, options)[0];
}

export function detectAll(data: string | ByteSource, options?: IOptionsMap): IDetectedMap[] {
  const threshold = options?.minimumThreshold ?? 0.2;
  return readings(data, options).filter(({ confidence }, rank) => rank === 0 || confidence >= threshold);
}

export default { detect, detectAll, enableDebug };
