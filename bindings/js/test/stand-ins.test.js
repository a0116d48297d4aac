import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import chardet from "charsift/chardet";
import iconv from "charsift/iconv-lite";
import jschardet from "charsift/jschardet";
import { gather, hex, JAPANESE, pieces, RUSSIAN } from "./support.js";

test("iconv-lite's calls take its names, and give Buffers", () => {
  assert.deepEqual(iconv.encode("Я😀", "win1251"), hex("df 3f"));
  for (const name of ["win1251", "1251", "CP-1251"]) assert.equal(iconv.decode(hex("df"), name), "Я");
  for (const name of ["utf8", "ucs2", "cp932", "sjis", "macroman", "cp437", "utf7-imap", "big5hkscs", "cesu8"]) {
    assert.ok(iconv.encodingExists(name), name);
  }
  assert.deepEqual(["base64", "none", undefined].map(iconv.encodingExists), [false, false, false]);
  assert.throws(() => iconv.decode(hex("ff"), "utf8", { fatal: true }), TypeError);
  assert.throws(() => iconv.encode("a", "utf8", { defaultCharByte: 0 }), /unknown option/);
  assert.throws(() => iconv.getDecoder("none"), {
    name: "UnknownEncodingError",
    message: /^Encoding not recognized: /,
  });
  for (const name of [1251, "win_1251", "Windows 1251:2001"]) assert.equal(iconv.decode(hex("df"), name), "Я");
  assert.deepEqual(
    [28595, "csibm866"].map((name) => iconv.decode(hex("e0"), name)),
    ["р", "р"],
  );
  assert.ok(iconv.getEncodings().includes("windows1251") && iconv.getEncodings().every(iconv.encodingExists));
});

test("iconv-lite's encoders write as a browser does", () => {
  assert.deepEqual(iconv.encode(iconv.decode(hex("80 e9"), "latin1"), "latin1"), hex("80 e9"));
  assert.deepEqual(iconv.encode("¥‾", "sjis"), hex("5c 7e"));
});

test("iconv-lite's handler gives what to write for a character that is lacked", () => {
  const write = (invalidCharHandler) => iconv.encode("a😀Я", "latin1", { invalidCharHandler }).toString("latin1");
  assert.equal(
    write((character, index) => `<${index}:${character.length}>`),
    "a<1:2><2:1>",
  );
  assert.equal(
    write(() => undefined),
    "a??",
  );
  assert.throws(() => write(() => "Я"), /invalidCharHandler gave it/);
  assert.throws(() => write(() => true), /to cancel, throw/);
});

test("iconv-lite's decoders start anew after their end", () => {
  const decoder = iconv.getDecoder("sjis");
  assert.equal(decoder.write(hex("82")) + decoder.end() + decoder.write(hex("82a0")) + decoder.end(), "\uFFFDあ");
});

test("iconv-lite's rules for byte order marks hold", () => {
  assert.equal(iconv.decode(hex("efbbbf 41"), "utf8"), "A");
  assert.equal(iconv.decode(hex("efbbbf 41"), "utf8", { stripBOM: false }), "\uFEFFA");
  assert.equal(iconv.decode(hex("efbbbf 41"), "win1252"), "ï»¿A");
  for (const bytes of ["feff 0041", "fffe 4100", "4100"]) assert.equal(iconv.decode(hex(bytes), "utf-16"), "A");
  assert.equal(iconv.decode(hex("0041"), "utf16", { defaultEncoding: "utf-16be" }), "A");
  for (const bytes of ["0000feff 00000041", "00000041", "41000000"])
    assert.equal(iconv.decode(hex(bytes), "utf-32"), "A");
  assert.deepEqual(iconv.encode("A", "utf-16"), hex("fffe 4100"));
  assert.deepEqual(iconv.encode("A", "utf-16", { addBOM: false }), hex("4100"));
  assert.deepEqual(iconv.encode("A", "utf8", { addBOM: true }), hex("efbbbf 41"));
});

test("iconv-lite's streams can be piped together", async () => {
  const source = Readable.from(pieces(iconv.encode(`\uFEFF${JAPANESE}`, "utf-16be"), 1));
  const converted = await gather(source.pipe(iconv.decodeStream("utf-16")).pipe(iconv.encodeStream("eucjp")));
  assert.equal(iconv.decode(converted, "eucjp"), JAPANESE);
  const collected = await new Promise((resolve) => {
    Readable.from(pieces(converted, 3))
      .pipe(iconv.decodeStream("eucjp"))
      .collect((...results) => resolve(results));
  });
  assert.deepEqual(collected, [null, JAPANESE]);
  const web = ReadableStream.from([JAPANESE]).pipeThrough(iconv.encodeWebStream("sjis"));
  assert.equal(await gather(web.pipeThrough(iconv.decodeWebStream("sjis"))), JAPANESE);
});

test("chardet's calls have its shapes", async () => {
  const [best] = chardet.analyse(iconv.encode(JAPANESE, "sjis"));
  assert.deepEqual([best.name, best.lang, best.confidence > 90], ["Shift_JIS", "ja", true]);
  const page = fileURLToPath(new URL("../../../examples/bakery.html", import.meta.url));
  assert.deepEqual([await chardet.detectFile(page), chardet.detectFileSync(page)], Array(2).fill("windows-1251"));
  const start = { sampleSize: 10 };
  assert.deepEqual([await chardet.detectFile(page, start), chardet.detectFileSync(page, start)], ["ASCII", "ASCII"]);
});

test("jschardet's calls take binary strings and its options", () => {
  const bytes = iconv.encode(RUSSIAN, "koi8-r");
  const { confidence, ...rest } = jschardet.detect(bytes.toString("latin1"));
  assert.deepEqual([rest, confidence > 0.9], [{ encoding: "KOI8-R", language: "ru", mimeType: "text/plain" }, true]);
  assert.equal(jschardet.detect(bytes, { detectEncodings: ["windows-1251"] }).encoding, "windows-1251");
  assert.doesNotMatch(jschardet.detect(bytes, { excludeEncodings: ["koi8-r"] }).encoding, /KOI8-R/);
  assert.equal(jschardet.detect(bytes, { detectEncodings: ["utf-8", "utf-7"] }).encoding, null);
  assert.notEqual(jschardet.detect("un caf\xe9 cr\xe8me", { excludeEncodings: ["cp1252"] }).encoding, "windows-1252");
  assert.throws(() => jschardet.detect(bytes, { detectEncodings: ["none"] }), RangeError);
  assert.equal(jschardet.detectAll(bytes).length, 1);
  assert.ok(jschardet.detectAll(hex("e9"), { minimumThreshold: 0 }).length > 1);
});
