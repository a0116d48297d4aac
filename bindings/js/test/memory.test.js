import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, detect, encode, escape, explain } from "charsift";
import { getDecoder } from "charsift/iconv-lite";
import { hex, JAPANESE, RUSSIAN } from "./support.js";

// The package makes its first instance at its first call, so this sees them all.
const memories = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...rest) {
    super(...rest);
    memories.push(this.exports.memory);
  }
};
const size = () => memories.at(-1).buffer.byteLength;

test("memory does not grow from call to call", () => {
  const text = RUSSIAN.repeat(20);
  const round = () => {
    detect(encode(JAPANESE, "shift_jis"));
    decode(encode(text, "koi8-r"));
    explain(`cafÃ© ${escape(text)}`);
    assert.throws(() => encode(text, "latin1"), { name: "UnmappableError" });
  };
  for (let i = 0; i < 10; i++) round();
  const settled = size();
  for (let i = 0; i < 500; i++) round();
  assert.deepEqual([memories.length, size()], [1, settled]);
});

test("neither exceptions nor a huge input keep memory, and an open stream outlives both", () => {
  const decoder = getDecoder("shift_jis");
  assert.equal(decoder.write(hex("82")), "");
  const before = size();
  for (let i = 0; i < 1000; i++) assert.throws(() => decode(hex("41"), { trust: "x".repeat(1000) }), RangeError);
  assert.equal(decode(new Uint8Array(50 << 20).fill(0x41)).text.length, 50 << 20);
  assert.equal(decode(hex("41")).text, "A");
  assert.ok(size() <= before);
  assert.equal(decoder.write(hex("a0")) + decoder.end(), "あ");
});
