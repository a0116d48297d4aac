// Programs rely on each line of tests/surface/javascript.txt. Add to it, and never remove one.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const require = createRequire(import.meta.url);
const ENTRIES = Object.entries(require("charsift/package.json").exports).filter(([, { node }]) => node);
const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Each export, with the parameters of a function or the members of a type. */
function surface() {
  const files = ENTRIES.map(([, { node }]) => inPackage(node.import.types));
  const program = ts.createProgram(files, {
    types: [],
    lib: ["lib.es2022.d.ts"],
    module: ts.ModuleKind.Preserve,
    strict: true,
  });
  const checker = program.getTypeChecker();
  const isOurs = (member) => member.declarations?.some((it) => it.getSourceFile().fileName.includes("/dist/types/"));
  return ENTRIES.flatMap(([entry], index) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(files[index]))).flatMap((exported) => {
      const name = `charsift${entry.slice(1)} ${exported.name}`;
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      if (symbol.flags & ts.SymbolFlags.Function) {
        return `${name}(${symbol.valueDeclaration.parameters.map((it) => it.name.getText()).join(", ")})`;
      }
      const members = checker.getDeclaredTypeOfSymbol(symbol).getProperties().filter(isOurs);
      return [name, ...members.filter((it) => !it.name.includes("#")).map((member) => `${name}.${member.name}`)];
    }),
  );
}

test("the exports are pinned", () => {
  const pinned = readFileSync(inPackage("../../tests/surface/javascript.txt"), "utf8");
  assert.equal(`${surface().sort().join("\n")}\n`, pinned);
});

test("the module is small enough for Chromium to compile it without waiting, on the main thread", () => {
  assert.ok(readFileSync(inPackage("dist/charsift.wasm")).length < 8 << 20);
});

test("import and require give the very same objects", async () => {
  for (const [entry] of ENTRIES) {
    const name = `charsift${entry.slice(1)}`;
    assert.deepEqual({ ...(await import(name)) }, { ...require(name) });
  }
});

test("the package has the project's version and no dependencies, and its lock file names no registry", () => {
  const { version, dependencies } = require("charsift/package.json");
  assert.equal(
    /^project\(charsift\s+VERSION (\S+)/m.exec(readFileSync(inPackage("../../CMakeLists.txt"), "utf8"))[1],
    version,
  );
  assert.equal(dependencies, undefined);
  for (const folder of [".", "test/consumer", "../../bench/js"]) {
    assert.doesNotMatch(readFileSync(inPackage(`${folder}/package-lock.json`), "utf8"), /"resolved"/);
  }
});
