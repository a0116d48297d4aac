// Makes dist/ and the playground from the sources and charsift.wasm. scripts/build-js runs it.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { buildSync } from "esbuild";

process.chdir(import.meta.dirname);
const ROOT = "../..";
const MODULE = `${ROOT}/build/wasm/charsift.wasm`;
const LEXICON = `${ROOT}/src/text/restore/lexicon.bin`;
const PLAYGROUND = `${ROOT}/build/playground`;
/** Each entry point's source for Node, and for all else. */
const ENTRIES = {
  index: ["index", "index"],
  node: ["node", "node"],
  lexicon: ["lexicon-node", "lexicon"],
  "iconv-lite": ["stand-ins/iconv-lite-node", "stand-ins/iconv-lite"],
  chardet: ["stand-ins/chardet-node", "stand-ins/chardet"],
  jschardet: ["stand-ins/jschardet", "stand-ins/jschardet"],
};

const common = { absWorkingDir: process.cwd(), bundle: true, target: "es2022", logLevel: "warning" };
const forWeb = {
  ...common,
  alias: { "#platform": "./src/platform-web.ts" },
  define: { MODULE_BASE64: JSON.stringify(readFileSync(MODULE, "base64")) },
  external: ["node:*"],
};

/** One CommonJS file holds all code, so that `import` and `require` share one instance and one class for each error. */
function buildForNode() {
  // An entry point's modules run only when it is first asked for.
  const getters = Object.entries(ENTRIES).map(([name, [source]]) => `"${name}": () => require("./${source}.ts")`);
  buildSync({
    ...common,
    stdin: { contents: `module.exports = {${getters.join(", ")}};`, resolveDir: "src" },
    alias: { "#platform": "./src/platform-node.ts" },
    platform: "node",
    outfile: "dist/node/shared.cjs",
  });
  const shared = createRequire(import.meta.url)("./dist/node/shared.cjs");
  for (const name of Object.keys(ENTRIES)) {
    writeFileSync(`dist/node/${name}.cjs`, `module.exports = require("./shared.cjs")["${name}"]();\n`);
    const exported = Object.keys(shared[name]());
    const lines = [
      `import { createRequire } from "node:module";`,
      `const all = createRequire(import.meta.url)("./shared.cjs")["${name}"]();`,
      `export const { ${exported.filter((key) => key !== "default").join(", ")} } = all;`,
      ...(exported.includes("default") ? ["export default all.default;"] : []),
    ];
    writeFileSync(`dist/node/${name}.mjs`, `${lines.join("\n")}\n`);
  }
}

function buildForWeb() {
  const entryPoints = Object.entries(ENTRIES).map(([name, [, source]]) => ({ in: `src/${source}.ts`, out: name }));
  buildSync({ ...forWeb, entryPoints, format: "esm", splitting: true, outdir: "dist/web" });
}

/** The same declarations serve as ES modules and, under another package.json, as CommonJS. */
function buildTypes() {
  execFileSync("node_modules/.bin/tsc", ["--project", "tsconfig.types.json"], { stdio: "inherit" });
  cpSync("dist/types", "dist/types-cjs", { recursive: true });
  writeFileSync("dist/types-cjs/package.json", '{ "type": "commonjs" }\n');
}

/** A page from disk may load only classic scripts, and a worker only from a string. */
function buildPlayground() {
  const [worker] = buildSync({ ...forWeb, entryPoints: ["playground/worker/main.ts"], write: false }).outputFiles;
  const define = { WORKER_SOURCE: JSON.stringify(worker.text) };
  buildSync({ ...common, entryPoints: ["playground/main.ts"], define, outfile: `${PLAYGROUND}/playground.js` });
  writeFileSync(`${PLAYGROUND}/lexicon.js`, `globalThis.charsiftLexicon = "${readFileSync(LEXICON, "base64")}";\n`);
  for (const path of ["playground/index.html", "playground/style.css"]) {
    cpSync(path, `${PLAYGROUND}/${basename(path)}`);
  }
}

for (const folder of ["dist", PLAYGROUND]) {
  rmSync(folder, { recursive: true, force: true });
  for (const name of ["LICENSE", "NOTICE"]) cpSync(`${ROOT}/${name}`, `${folder}/${name}`);
  for (const name of ["libhwy-dev", "libfmt-dev", "wasi-libc", "libc++-19-dev-wasm32"]) {
    cpSync(`/usr/share/doc/${name}/copyright`, `${folder}/licenses/${name}`, { dereference: true });
  }
}
for (const path of [MODULE, LEXICON, `${ROOT}/docs/javascript.md`]) cpSync(path, `dist/${basename(path)}`);
buildForNode();
buildForWeb();
buildTypes();
buildPlayground();
