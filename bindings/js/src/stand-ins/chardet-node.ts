// "charsift/chardet" in Node, where it also reads files.

import { closeSync, createReadStream, openSync, readFileSync, readSync } from "node:fs";
import { analyse, detect, type Match } from "./chardet.js";

export { analyse, detect, type Match };

export interface Options {
  /** How many bytes to read; all by default. */
  sampleSize?: number;
  /** Where the sample starts. */
  offset?: number;
}

export async function detectFile(path: string, { sampleSize, offset = 0 }: Options = {}): Promise<string | null> {
  const chunks: Buffer[] = [];
  const range = sampleSize ? { start: offset, end: offset + sampleSize - 1 } : {};
  for await (const chunk of createReadStream(path, range)) chunks.push(chunk as Buffer);
  return detect(Buffer.concat(chunks));
}

export function detectFileSync(path: string, { sampleSize, offset = 0 }: Options = {}): string | null {
  if (!sampleSize) return detect(readFileSync(path));
  const file = openSync(path, "r");
  try {
    const sample = Buffer.alloc(sampleSize);
    return detect(sample.subarray(0, readSync(file, sample, 0, sampleSize, offset)));
  } finally {
    closeSync(file);
  }
}

export default { analyse, detect, detectFile, detectFileSync };
