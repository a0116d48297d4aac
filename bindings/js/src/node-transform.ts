import { Transform, type TransformCallback } from "node:stream";
import type { Bytes } from "./arguments.js";
import type { Converter } from "./job.js";

/** A stream of Node's around a converter. `nothing` is an empty chunk. Strings stay strings, in and out. */
export function toTransform(
  converter: Converter<string | Bytes>,
  nothing: string | Uint8Array,
  givesText: boolean,
): Transform {
  const pass = (chunk: unknown, last: boolean, done: TransformCallback): void => {
    let output;
    try {
      output = converter.write(chunk, last);
    } catch (error) {
      done(error as Error);
      return;
    }
    done(null, output.length > 0 ? output : undefined);
  };
  return new Transform({
    decodeStrings: false,
    ...(givesText ? { encoding: "utf8" } : {}),
    transform: (chunk, _encoding, done) => {
      pass(chunk, false, done);
    },
    flush: (done) => {
      pass(nothing, true, done);
    },
    destroy: (error, done) => {
      converter.close();
      done(error);
    },
  });
}
