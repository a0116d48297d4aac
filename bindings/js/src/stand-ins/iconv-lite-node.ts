// "charsift/iconv-lite" in Node, where it gives Buffers and has streams.

import type { Transform } from "node:stream";
import type { Bytes } from "../arguments.js";
import { toTransform } from "../node-transform.js";
import { type Encoding, NamedDecoder, NamedEncoder } from "./iconv-converters.js";
import web, { type ChunkCodec, type DecodeOptions, type EncodeOptions } from "./iconv-lite.js";

export type { ChunkCodec, DecodeOptions, EncodeOptions };
export { decode, decodeWebStream, encodeWebStream, encodingExists, getDecoder, getEncodings } from "./iconv-lite.js";

/** `collect` calls back with all of the output. */
type Collecting<Output> = Transform & { collect(done: (error: Error | null, output?: Output) => void): Transform };

function toBuffer(bytes: Bytes): Buffer {
  return Buffer.from(bytes.buffer);
}

function collecting<Output>(stream: Transform, join: (chunks: Output[]) => Output): Collecting<Output> {
  const collect: Collecting<Output>["collect"] = (done) => {
    const chunks: Output[] = [];
    stream.on("data", (chunk: Output) => chunks.push(chunk));
    return stream.on("error", done).on("end", () => {
      done(null, join(chunks));
    });
  };
  return Object.assign(stream, { collect });
}

export function encode(text: string, encoding: Encoding, options?: EncodeOptions): Buffer {
  return toBuffer(web.encode(text, encoding, options));
}

export function getEncoder(encoding: Encoding, options?: EncodeOptions): ChunkCodec<string, Buffer> {
  const encoder = web.getEncoder(encoding, options);
  return { write: (chunk) => toBuffer(encoder.write(chunk)), end: () => toBuffer(encoder.end()) };
}

export function decodeStream(encoding: Encoding, options?: DecodeOptions): Collecting<string> {
  const stream = toTransform(new NamedDecoder(encoding, options), new Uint8Array(), true);
  return collecting<string>(stream, (chunks) => chunks.join(""));
}

export function encodeStream(encoding: Encoding, options?: EncodeOptions): Collecting<Buffer> {
  const stream = toTransform(new NamedEncoder(encoding, options), "", false);
  return collecting<Buffer>(stream, (chunks) => Buffer.concat(chunks));
}

export default { ...web, decodeStream, encode, encodeStream, getEncoder };
