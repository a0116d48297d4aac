// "charsift/lexicon" in Node, for code that also runs in browsers. Here `guess` reads the lexicon by itself.

import type { ByteSource } from "./arguments.js";
import { Engine } from "./engine.js";

/** Reads the package's own lexicon, whatever `source` is. */
export const loadLexicon: (source?: string | URL | ByteSource) => Promise<void> = () =>
  Promise.resolve().then(() => {
    Engine.current.needLexicon();
  });
