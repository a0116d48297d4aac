// Times each call beside its peers', on the same input in one process, and prints the ratios.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";
import { TextDecoder as ExodusDecoder } from "@exodus/bytes/encoding.js";
import chardet from "chardet";
import iconv from "iconv-lite";
import jschardet from "jschardet";
import * as charsift from "../../bindings/js/dist/node/index.mjs";
import ourIconv from "../../bindings/js/dist/node/iconv-lite.mjs";

const CORPUS = process.argv[2];
const DIST = fileURLToPath(new URL("../../bindings/js/dist", import.meta.url));
const isWanted = (row) => new RegExp(process.env.BENCH_ONLY ?? "").test(row);
const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

function table(path) {
  const [titles, ...rows] = readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split("\t"));
  return rows.map((row) => Object.fromEntries(titles.map((title, i) => [title, row[i]])));
}

function report(row, figure, isMet = true, target = "") {
  console.log(`${row.padEnd(64)} ${figure}${target && `  (target ${target}${isMet ? "" : ", MISSED"})`}`);
  if (!isMet) process.exitCode = 1;
}

/** For each call, the best of its runs in milliseconds. The calls take turns at coming first. */
function bestTimes(calls, rounds) {
  const best = calls.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < calls.length; turn++) {
      const i = (round + turn) % calls.length;
      const start = performance.now();
      calls[i]();
      best[i] = Math.min(best[i], performance.now() - start);
    }
  }
  return best;
}

/** V8 joins the pieces of a string only when it is first read, so that is timed too. */
const flat = (text) => text.charCodeAt(text.length >> 1);

function decoding() {
  const pages = table(`${CORPUS}/speed/cases.tsv`).flatMap(({ file, legacy_encodings: encodings }) => {
    if (!file.startsWith("html/") || encodings === "-") return [];
    const text = readFileSync(`${CORPUS}/speed/${file}`, "utf8");
    return encodings.split(",").map((encoding) => {
      const bytes = Buffer.from(charsift.encode(text, encoding, { errors: "xmlcharrefreplace" }));
      const contentType = `text/html; charset=${encoding}`;
      const decoders = [
        () => charsift.decode(bytes, { contentType }).text,
        () => ourIconv.decode(bytes, encoding),
        () => ({ ...charsift.decode(bytes, { contentType }) }).text,
        () => iconv.decode(bytes, encoding),
        () => new ExodusDecoder(encoding).decode(bytes),
      ];
      if (new Set(decoders.map((decode) => decode())).size > 1) console.log(`The texts differ: ${file}, ${encoding}`);
      return { name: `${file} ${encoding}`, size: bytes.length, calls: decoders.map((decode) => () => flat(decode())) };
    });
  });
  for (const { calls } of pages) bestTimes(calls, 3); // For the compilers to warm up.
  for (const page of pages) page.times = bestTimes(page.calls, 12);
  const speed = (page, i) => page.size / page.times[i] / 1000;
  if (process.env.BENCH_FILES) {
    for (const page of pages)
      report(`  ${page.name}`, `${page.times.map((_, i) => speed(page, i).toFixed(0)).join(" ")} MB/s`);
  }
  for (const [ours, call] of ["decode", "charsift/iconv-lite", "decode, with its details read"].entries()) {
    const ourSpeed = geometricMean(pages.map((page) => speed(page, ours))).toFixed(0);
    for (const [peer, name, target] of [
      [3, "iconv-lite", 3],
      [4, "@exodus/bytes", 1.5],
    ]) {
      const ratios = pages.map(({ times }) => times[peer] / times[ours]);
      const [mean, least, most] = [geometricMean(ratios), Math.min(...ratios), Math.max(...ratios)];
      const figure = `${mean.toFixed(1)}x, from ${least.toFixed(1)} to ${most.toFixed(1)}; ${ourSpeed} MB/s`;
      report(
        `${call}, ${pages.length} pages, against ${name}`,
        figure,
        ...(ours < 2 ? [mean >= target, `${target}x`] : []),
      );
    }
  }
}

/** Labels are blanked, so that each detector has only the bytes to go by. */
function detection() {
  const files = table(`${CORPUS}/detect/labels.tsv`).map(({ path }) => {
    const characters = readFileSync(`${CORPUS}/detect/${path}`, "latin1");
    const blank = (label) => " ".repeat(label.length);
    return Buffer.from(characters.replace(/(charset|coding)\s*[:=]\s*(["']?)[\w.:-]+\2/gi, blank), "latin1");
  });
  const detectors = [charsift.detect, jschardet.detect, chardet.detect];
  for (const bytes of files) charsift.detect(bytes);
  const totals = [0, 0, 0];
  for (const bytes of files) {
    bestTimes(
      detectors.map((detect) => () => detect(bytes)),
      2,
    ).forEach((time, i) => (totals[i] += time));
  }
  const [jschardetRatio, chardetRatio] = [totals[1] / totals[0], totals[2] / totals[0]];
  const figure = `${jschardetRatio.toFixed(1)}x; ${((1000 * files.length) / totals[0]).toFixed(0)} files/s`;
  report(`detect, ${files.length} files, against jschardet`, figure, jschardetRatio >= 15, "15x");
  report(`detect, ${files.length} files, against chardet`, `${chardetRatio.toFixed(1)}x`);
}

function size() {
  const params = { [constants.BROTLI_PARAM_LGWIN]: 24 };
  const module = readFileSync(`${DIST}/charsift.wasm`);
  const packed = brotliCompressSync(module, { params }).length / 1e6;
  report(
    "size of the module",
    `${(module.length / 1e6).toFixed(2)} MB; ${packed.toFixed(2)} MB with brotli`,
    packed <= 3,
    "3 MB",
  );
}

/** From before the package is loaded, in a new process each time. The CPU time is that of all threads. */
function firstAnswer() {
  const script = `
    const [start, usage] = [performance.now(), process.cpuUsage()];
    require(${JSON.stringify(`${DIST}/node/index.cjs`)}).decode(Buffer.from("d1e2e5e6e8e920f5ebe5e1", "hex"));
    const [elapsed, { user, system }] = [performance.now() - start, process.cpuUsage(usage)];
    console.log(JSON.stringify([elapsed, (user + system) / 1000]));`;
  const runs = Array.from({ length: 9 }, () => JSON.parse(execFileSync(process.execPath, ["-e", script])));
  const [elapsed, cpu] = [0, 1].map((i) => runs.map((run) => run[i]).sort((a, b) => a - b)[4]);
  const figure = `${elapsed.toFixed(0)} ms; ${cpu.toFixed(0)} ms of CPU`;
  // On a busy machine the clock also counts the wait for a core.
  report("first answer, median of 9", figure, Math.min(elapsed, cpu) <= 50, "50 ms");
}

for (const [row, measure] of Object.entries({ decode: decoding, detect: detection, size, first: firstAnswer })) {
  if (isWanted(row)) measure();
}
