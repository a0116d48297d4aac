import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

// tests/simd has the thorough tests, which tests/release runs in WebAssembly too.
test("the SIMD128 kernels give what their scalar twins give", () => {
  const script = fileURLToPath(new URL("kernel-digests.js", import.meta.url));
  const digests = (target) => JSON.parse(execFileSync(process.execPath, [script], { env: { CHARSIFT_SIMD: target } }));
  const expected = digests("scalar");
  assert.ok(expected.length > 100);
  assert.deepEqual(digests("simd128"), expected);
});
