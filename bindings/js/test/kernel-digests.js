// Prints a digest of what each operation gives for seeded inputs, for kernels.test.js.

import { createHash } from "node:crypto";
import * as charsift from "charsift";

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
const RANGES = [
  [0x20, 0x5f],
  [0x09, 2],
  [0xa0, 0x160],
  [0x391, 0xc0],
  [0x5d0, 0x80],
  [0xe01, 0x30],
  [0x2013, 0x14],
  [0x3041, 0xb0],
  [0x4e00, 0x800],
  [0xac00, 0x800],
  [0xff61, 0x30],
  [0x1f600, 0x40],
];

/** Runs of ASCII and of other scripts, some much longer than a vector. */
function randomText() {
  let text = "";
  while (text.length < 3000) {
    const [first, count] = RANGES[below(2) * below(RANGES.length)];
    text += String.fromCodePoint(...Array.from({ length: 1 + below(below(4) ? 12 : 200) }, () => first + below(count)));
  }
  return text;
}

function damaged(bytes, faults) {
  const copy = bytes.slice();
  for (let i = 0; i < faults; i++) copy[below(copy.length)] = below(256);
  return copy;
}

const digests = {};
const note = (name, result) => (digests[name] ??= createHash("md5")).update(JSON.stringify(result));
for (const { name: encoding } of charsift.encodings().filter(({ web, name }) => web && name !== "replacement")) {
  for (let round = 0; round < 12; round++) {
    const bytes = charsift.encode(randomText(), encoding, { errors: "ignore" });
    note(`encode ${encoding}`, [...bytes]);
    note(`decode ${encoding}`, charsift.decode(damaged(bytes, round % 4), { encoding }));
    // Streams decode to UTF-8, which has kernels of its own.
    const stream = ReadableStream.from([damaged(bytes, round % 4)]).pipeThrough(
      new charsift.DecodeStream({ encoding }),
    );
    for await (const text of stream) note(`stream ${encoding}`, text);
  }
}
for (let round = 0; round < 40; round++) {
  const text = randomText();
  const [markup, url] = [charsift.escape(text, { ascii: round % 2 === 0 }), charsift.percentEncode(text)];
  note("references", [markup, charsift.unescape(markup)]);
  note("percent", [url, charsift.percentDecode(url)]);
  note("fix", charsift.fix(text));
}
console.log(JSON.stringify(Object.entries(digests).map(([name, digest]) => [name, digest.digest("hex")])));
