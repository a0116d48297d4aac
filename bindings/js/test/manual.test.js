import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

test("the manual's examples give what their comments say", () => {
  const manual = readFileSync(new URL("../../../docs/javascript.md", import.meta.url), "utf8");
  const examples = [...manual.matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
  assert.ok(examples.length > 0);
  for (const example of examples) {
    const checked = example.replace(/^(.*); \/\/ (".*")$/gm, "assert.equal($1, $2);");
    assert.notEqual(checked, example);
    const input = `import assert from "node:assert/strict";\n${checked}`;
    execFileSync(process.execPath, ["--input-type=module"], { input, cwd: new URL(".", import.meta.url) });
  }
});
