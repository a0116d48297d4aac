import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";
import { decode, DecodeStream, encode, EncodeStream, fix, FixStream } from "charsift";
import { createDecodeStream, createEncodeStream, createFixStream } from "charsift/node";
import { gather, hex, JAPANESE, pieces, toHex } from "./support.js";

const throughWeb = (chunks, stream) => gather(ReadableStream.from(chunks).pipeThrough(stream));
const throughNode = (chunks, stream) => gather(Readable.from(chunks).pipe(stream));
const KINDS = {
  web: [throughWeb, (how) => new DecodeStream(how), (...how) => new EncodeStream(...how), () => new FixStream()],
  Node: [throughNode, createDecodeStream, createEncodeStream, createFixStream],
};

for (const [kind, [through, decoder, encoder, fixer]] of Object.entries(KINDS)) {
  test(`${kind} streams give what the whole calls give, wherever chunks end`, async () => {
    const [bytes, text, garbled] = [encode(JAPANESE, "shift_jis"), `😀${JAPANESE}😀`, "😀 Itâ€™s a cafÃ© M\uFFFDller"];
    for (const size of [1, 3, 1000]) {
      const [decoding, fixing] = [decoder(), fixer()];
      assert.equal(decoding.decision, undefined);
      assert.equal(await through(pieces(bytes, size), decoding), JAPANESE);
      assert.deepEqual({ ...decoding.decision, text: JAPANESE, replacements: decoding.replacements }, decode(bytes));
      assert.equal(toHex(await through(pieces(text, size), encoder("gb18030"))), toHex(encode(text, "gb18030")));
      assert.equal(String(await through(pieces(garbled, size), fixing)), fix(garbled));
      assert.equal(fixing.warnings.length, 1);
      assert.equal(String(await through(pieces(Buffer.from(garbled), size), fixer())), fix(garbled));
    }
  });

  test(`${kind} streams fail with the place in the whole stream`, async () => {
    const strict = decoder({ encoding: "utf-8", errors: "strict" });
    await assert.rejects(through([hex("4142"), hex("43ff")], strict), { name: "MalformedError", offset: 3 });
    await assert.rejects(through(["éé", "é€"], encoder("latin2")), { name: "UnmappableError", offset: 3 });
    await assert.rejects(through(["text"], decoder()), /expected bytes/);
    assert.throws(() => decoder({ encoding: "none" }), { name: "UnknownEncodingError" });
  });
}
