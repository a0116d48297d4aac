// Runs charsift.wasm. ../native/host.hpp describes the other side.

import { compileModule, readLexicon } from "#platform";
import type { Bytes, Options } from "./arguments.js";
import { UnknownEncodingError } from "./errors.js";

interface Exports {
  memory: WebAssembly.Memory;
  __stack_pointer: { value: number };
  _initialize(): void;
  reserve_input(size: number): number;
  clear_options(): void;
  add_option(size: number): void;
  set_option_value(size: number): void;
  set_lexicon(size: number): void;
  choose_kernels(scalar: number): void;
  sniff_input(size: number, lateMetas: number): void;
  decode_input(size: number, wantsWarnings: number): void;
  find_encoding(size: number): void;
  list_encodings(): void;
  open_job(size: number): number;
  feed_job(job: number, size: number, last: number): void;
  report_job(job: number): void;
  close_job(job: number): void;
}

type Value = string | number | Bytes | Value[];

/** With its text, which takes twice as much, the largest input still fits the module's 2 GiB. */
const MOST_INPUT = 512 << 20;
/** A module's memory never shrinks. So an instance that has grown by this much is left to the garbage collector. */
const MOST_GROWTH = 128 << 20;
/** So is one that has thrown this often, because each exception skips destructors and so leaks its message. */
const MOST_EXCEPTIONS = 200;
const WASI_NOT_SUPPORTED = 52;

// Node's own conversions are several times faster than its TextDecoder.
const node = (globalThis as { process?: { versions?: { node?: string } } }).process?.versions?.node
  ? globalThis
  : undefined;
const utf8Encoder = new TextEncoder();
let utf16Decoder: InstanceType<typeof TextDecoder> | undefined;
let compiled: WebAssembly.Module | undefined;
let current: Engine | undefined;
let lexicon: Uint8Array | undefined;

export class Engine {
  readonly #exports: Exports;
  readonly #stackTop: number;
  readonly #firstSize: number;
  #view = new Uint8Array();
  #lists: Value[][] = [];
  #exceptions = 0;
  #hasLexicon = false;

  /** The instance for new work. A job stays with the one that opened it. */
  static get current(): Engine {
    return (current ??= new Engine());
  }

  private constructor() {
    compiled ??= compileModule();
    const add = (value: Value): void => void this.#lists.at(-1)?.push(value);
    const env = {
      host_text: (start: number, units: number) => {
        add(this.#readText(start, start + 2 * units));
      },
      host_bytes: (start: number, size: number) => {
        add(new Uint8Array(this.#memory.subarray(start, start + size)));
      },
      host_number: add,
      host_open_list: () => this.#lists.push([]),
      host_close_list: () => {
        add(this.#lists.pop() ?? []);
      },
      host_throw: (start: number, size: number) => {
        throw errorFor(new TextDecoder().decode(this.#memory.subarray(start, start + size)));
      },
    };
    // The C library calls the system only to write a message before it aborts.
    const wasi = new Proxy({}, { get: () => () => WASI_NOT_SUPPORTED });
    const instance = new WebAssembly.Instance(compiled, { env, wasi_snapshot_preview1: wasi });
    this.#exports = instance.exports as unknown as Exports;
    this.#exports._initialize();
    this.#exports.choose_kernels(Number(node?.process.env["CHARSIFT_SIMD"] === "scalar"));
    this.#stackTop = this.#exports.__stack_pointer.value;
    this.#firstSize = this.#memory.length;
  }

  /** Gives this instance the lexicon, unless it has it. `bytes` are kept for later instances, once it has taken them. */
  needLexicon(bytes?: Uint8Array): void {
    if (this.#hasLexicon) return;
    const found = bytes ?? lexicon ?? readLexicon();
    if (!found) throw new Error('guessing needs the lexicon: first await loadLexicon() of "charsift/lexicon"');
    this.run([], found, (exports, size) => {
      exports.set_lexicon(size);
    });
    if (bytes) lexicon = new Uint8Array(bytes);
    this.#hasLexicon = true;
  }

  /** Sets the options and the input, runs `call`, and gives the values that it replied with. */
  run(options: Options, input: string | Uint8Array, call: (exports: Exports, size: number) => void): unknown {
    const values: Value[] = [];
    this.#lists = [values];
    try {
      this.#exports.clear_options();
      for (const [name, value] of options) {
        this.#exports.add_option(this.#write(name));
        this.#exports.set_option_value(this.#write(value));
      }
      call(this.#exports, this.#write(input));
      return values;
    } catch (error) {
      this.#exports.__stack_pointer.value = this.#stackTop;
      this.#exceptions += error instanceof WebAssembly.RuntimeError ? MOST_EXCEPTIONS : 1;
      throw error;
    } finally {
      this.#lists = [];
      const isWorn = this.#exceptions >= MOST_EXCEPTIONS || this.#memory.length - this.#firstSize > MOST_GROWTH;
      if (isWorn && current === this) current = undefined;
    }
  }

  get #memory(): Uint8Array {
    // When the memory grows, its old buffer is detached and so becomes empty.
    if (this.#view.length === 0) {
      const { buffer } = this.#exports.memory;
      this.#view = node ? node.Buffer.from(buffer) : new Uint8Array(buffer);
    }
    return this.#view;
  }

  /** A string is written as UTF-8. Gives the number of bytes. */
  #write(input: string | Uint8Array): number {
    if (input.length > MOST_INPUT) throw new RangeError("the input is larger than 512 MiB; use a stream");
    const room = typeof input === "string" ? 3 * input.length : input.length;
    const start = this.#exports.reserve_input(room);
    if (typeof input === "string") {
      return utf8Encoder.encodeInto(input, this.#memory.subarray(start, start + room)).written;
    }
    if (room > 0) this.#memory.set(input, start);
    return room;
  }

  #readText(start: number, end: number): string {
    if (start === end) return "";
    if (node) return (this.#memory as Buffer).toString("utf16le", start, end);
    utf16Decoder ??= new TextDecoder("utf-16le", { ignoreBOM: true });
    return utf16Decoder.decode(this.#memory.subarray(start, end));
  }
}

/** Puts a message of the core into this package's words. */
function errorFor(message: string): RangeError {
  if (message.startsWith("unknown encoding")) {
    return new UnknownEncodingError(message.replace("charsift encodings", "encodings()"));
  }
  return new RangeError(message.replace(/^(\w+)_(\w)/, (_, start: string, next: string) => start + next.toUpperCase()));
}
