// "charsift/lexicon": the word lists for `guess`, which are too large to load unasked.

import { type ByteSource, toBytes } from "./arguments.js";
import { Engine } from "./engine.js";

/** Fetches lexicon.bin from beside the package, or from `source`, which may also be its bytes. */
export async function loadLexicon(source?: string | URL | ByteSource): Promise<void> {
  const given = source ?? new URL("../lexicon.bin", import.meta.url);
  const bytes = toBytes(typeof given === "string" || given instanceof URL ? await download(given) : given);
  Engine.current.needLexicon(bytes);
}

async function download(url: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the lexicon is not at ${String(url)} (${String(response.status)}); pass its URL`);
  return response.arrayBuffer();
}
