// Pairs of streams for `pipeThrough`, shaped like TextDecoderStream.

import type { Bytes, ByteSource } from "./arguments.js";
import type { Decision } from "./decision.js";
import { DecodeConverter, type DecodeOptions } from "./decoding.js";
import { EncodeConverter, type EncodeOptions } from "./encoding.js";
import type { Converter } from "./job.js";
import { FixConverter, type RepairOptions } from "./repair.js";

/** `nothing` is an empty chunk. */
export function toTransformStream<Input, Output extends string | Bytes>(
  converter: Converter<Output>,
  nothing: Input,
): TransformStream<Input, Output> {
  const pass = (output: Output, controller: TransformStreamDefaultController<Output>): void => {
    if (output.length > 0) controller.enqueue(output);
  };
  return new TransformStream<Input, Output>({
    transform: (chunk, controller) => {
      pass(converter.write(chunk, false), controller);
    },
    flush: (controller) => {
      pass(converter.write(nothing, true), controller);
    },
  });
}

// It does not extend TransformStream, because the first mention of that makes Node load much code.
export class StreamPair<Input, Output extends string | Bytes> {
  readonly readable: ReadableStream<Output>;
  readonly writable: WritableStream<Input>;

  protected constructor(converter: Converter<Output>, nothing: Input) {
    ({ readable: this.readable, writable: this.writable } = toTransformStream(converter, nothing));
  }
}

/** `decode` for a stream: bytes in, strings out. It holds back about 1 MiB at most while the encoding is open. */
export class DecodeStream extends StreamPair<ByteSource, string> {
  readonly #converter: DecodeConverter;

  constructor(options?: DecodeOptions) {
    const converter = new DecodeConverter(options);
    super(converter, new Uint8Array());
    this.#converter = converter;
  }

  /** Undefined until it is final, which is at the end of the stream at the latest. */
  get decision(): Decision | undefined {
    return this.#converter.decision;
  }

  /** How many malformed sequences have been replaced or left out. */
  get replacements(): number {
    return this.#converter.replacements;
  }
}

/** `encode` for a stream: strings in, bytes out. */
export class EncodeStream extends StreamPair<string, Bytes> {
  constructor(encoding = "utf-8", options?: EncodeOptions) {
    super(new EncodeConverter(encoding, options), "");
  }
}

/** `fix` for a stream: strings or bytes in, UTF-8 out. Binary data among the text is copied. */
export class FixStream extends StreamPair<string | ByteSource, Bytes> {
  readonly #converter: FixConverter;

  constructor(options?: RepairOptions) {
    const converter = new FixConverter(options);
    super(converter, "");
    this.#converter = converter;
  }

  /** As those of `explain`, once the stream has ended. */
  get warnings(): string[] {
    return this.#converter.warnings;
  }
}
