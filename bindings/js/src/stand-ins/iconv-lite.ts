// "charsift/iconv-lite": iconv-lite's calls, with the web's mappings. In Node, iconv-lite-node.ts takes its place.

import type { Bytes, ByteSource } from "../arguments.js";
import { encodings } from "../encodings.js";
import type { Converter } from "../job.js";
import { toTransformStream } from "../web-streams.js";
import {
  type DecodeOptions,
  type EncodeOptions,
  type Encoding,
  findName,
  NamedDecoder,
  NamedEncoder,
} from "./iconv-converters.js";

export type { DecodeOptions, EncodeOptions };

/** After `end`, it starts anew. */
export interface ChunkCodec<Input, Output> {
  write(chunk: Input): Output;
  end(): Output;
}

function toChunkCodec<Input, Output>(open: () => Converter<Output>, nothing: Input): ChunkCodec<Input, Output> {
  let converter: Converter<Output> | undefined = open();
  return {
    write: (chunk) => (converter ??= open()).write(chunk, false),
    end: () => {
      const ending = converter ?? open();
      converter = undefined;
      return ending.write(nothing, true);
    },
  };
}

export function decode(bytes: ByteSource, encoding: Encoding, options?: DecodeOptions): string {
  return new NamedDecoder(encoding, options).write(bytes, true);
}

export function encode(text: string, encoding: Encoding, options?: EncodeOptions): Bytes {
  return new NamedEncoder(encoding, options).write(text, true);
}

export function encodingExists(encoding: Encoding): boolean {
  return ["string", "number"].includes(typeof encoding) && findName(encoding) !== undefined;
}

export function getEncodings(): string[] {
  return encodings()
    .flatMap(({ name }) => (name === "replacement" ? [] : name.toLowerCase().replace(/[^0-9a-z]/g, "")))
    .sort();
}

export function getDecoder(encoding: Encoding, options?: DecodeOptions): ChunkCodec<ByteSource, string> {
  return toChunkCodec<ByteSource, string>(() => new NamedDecoder(encoding, options), new Uint8Array());
}

export function getEncoder(encoding: Encoding, options?: EncodeOptions): ChunkCodec<string, Bytes> {
  return toChunkCodec<string, Bytes>(() => new NamedEncoder(encoding, options), "");
}

export function decodeWebStream(encoding: Encoding, options?: DecodeOptions): TransformStream<ByteSource, string> {
  return toTransformStream<ByteSource, string>(new NamedDecoder(encoding, options), new Uint8Array());
}

export function encodeWebStream(encoding: Encoding, options?: EncodeOptions): TransformStream<string, Bytes> {
  return toTransformStream<string, Bytes>(new NamedEncoder(encoding, options), "");
}

export default {
  decode,
  decodeWebStream,
  encode,
  encodeWebStream,
  encodingExists,
  getDecoder,
  getEncoder,
  getEncodings,
};
