// Work that goes on from chunk to chunk. ../native/jobs.cpp says what each kind replies with.

import type { Options } from "./arguments.js";
import { Engine } from "./engine.js";

type Kind = "decode" | "load" | "encode" | "fix" | "escape" | "unescape" | "percentEncode" | "percentDecode";
export type Faults = [count: number, firstBegin: number, firstEnd: number];

/** Frees the jobs of streams that were dropped before their end. */
const abandoned = new FinalizationRegistry((close: () => void) => {
  close();
});

function closer(engine: Engine, handle: number): () => void {
  return () =>
    engine.run([], "", (exports) => {
      exports.close_job(handle);
    });
}

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- They state what a kind replies with.
export class Job<Output extends unknown[], Report extends unknown[]> {
  readonly #engine = Engine.current;
  #handle = 0;

  constructor(kind: Kind, options: Options) {
    if (options.some(([name, value]) => name === "guess" && value === "true")) this.#engine.needLexicon();
    this.#engine.run(options, kind, (exports, size) => {
      this.#handle = exports.open_job(size);
    });
    abandoned.register(this, closer(this.#engine, this.#handle), this);
  }

  /** A string goes in as UTF-8. */
  feed(input: string | Uint8Array, last: boolean): Output {
    const handle = this.#openHandle();
    return this.#engine.run([], input, (exports, size) => {
      exports.feed_job(handle, size, Number(last));
    }) as Output;
  }

  report(): Report {
    const handle = this.#openHandle();
    return this.#engine.run([], "", (exports) => {
      exports.report_job(handle);
    }) as Report;
  }

  get isOpen(): boolean {
    return this.#handle !== 0;
  }

  close(): void {
    if (!this.isOpen) return;
    abandoned.unregister(this);
    closer(this.#engine, this.#handle)();
    this.#handle = 0;
  }

  /** Closes the job after `step` if that throws, or is the last. */
  step<Result>(last: boolean, step: () => Result): Result {
    let closes = true;
    try {
      const result = step();
      closes = last;
      return result;
    } finally {
      if (closes) this.close();
    }
  }

  #openHandle(): number {
    if (!this.isOpen) throw new TypeError("the stream has ended");
    return this.#handle;
  }
}

/** What web streams, Node's streams and whole calls have in common. */
export interface Converter<Output> {
  /** `chunk` is a caller's, and so is checked. */
  write(chunk: unknown, last: boolean): Output;
  close(): void;
}
