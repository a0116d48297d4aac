// Where Node finds the module and the lexicon: in files, which it can read without waiting.

import { readFileSync } from "node:fs";
import { join } from "node:path";

export function compileModule(): WebAssembly.Module {
  return new WebAssembly.Module(readFileSync(join(__dirname, "..", "charsift.wasm")));
}

export function readLexicon(): Uint8Array | undefined {
  return readFileSync(join(__dirname, "..", "lexicon.bin"));
}
