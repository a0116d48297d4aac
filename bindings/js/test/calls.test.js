import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { runInNewContext } from "node:vm";
import * as charsift from "charsift";
import { hex, JAPANESE, RUSSIAN, toHex } from "./support.js";

const { decode, decodeResponse, detect, detectAll, encode, encodings, escape, explain, fix, sniff, unescape } =
  charsift;
const { percentDecode, percentEncode } = charsift;

test("decode follows the mark, then the choice, the header, the declaration and the bytes", () => {
  const page = encode(`<meta charset=koi8-r>${RUSSIAN}`, "koi8-r");
  const header = { contentType: "text/html; charset=ibm866" };
  const decided = (bytes, options) => {
    const { encoding, source } = decode(bytes, options);
    return `${encoding} ${source}`;
  };
  assert.equal(decided(hex("fffe 4100"), { encoding: "latin2" }), "UTF-16LE bom");
  assert.equal(decided(page, { ...header, encoding: "cp1251" }), "windows-1251 user");
  assert.equal(decided(page, header), "IBM866 header");
  assert.equal(decided(page, { ...header, trust: "bytes" }), "KOI8-R detected");
  assert.equal(decided(page, { contentType: null }), "KOI8-R meta");
  assert.equal(decided(encode(JAPANESE, "euc-jp")), "EUC-JP detected");
});

test("a decision is plain data, with its evidence", () => {
  const { text, replacements, ...decision } = decode(encode(`<meta charset=cp1251>${RUSSIAN}`, "koi8-r"));
  assert.deepEqual([text.length, replacements], [21 + RUSSIAN.length, 0]);
  assert.deepEqual(decision.evidence, [
    { source: "meta", label: "cp1251", encoding: "windows-1251", offset: 14, note: "" },
  ]);
  assert.deepEqual(decision.warningCodes, ["contradicted"]);
  assert.equal(decision.alternatives[0].encoding, "KOI8-R");
  assert.deepEqual(structuredClone(decision), sniff(encode(`<meta charset=cp1251>${RUSSIAN}`, "koi8-r")));
});

test("a long page's details are those of the bytes as they were, though they are found later", () => {
  const bytes = encode(RUSSIAN.repeat(50), "koi8-r");
  const options = { contentType: "text/html; charset=cp1251" };
  const expected = { ...sniff(bytes, options), text: new TextDecoder("windows-1251").decode(bytes), replacements: 0 };
  const pages = Array.from({ length: 3 }, () => decode(bytes, options));
  bytes.fill(0x41);
  assert.deepEqual(expected.warningCodes, ["contradicted"]);
  assert.deepEqual(structuredClone(Object.freeze(pages[0])), expected);
  assert.equal(inspect(pages[1]), inspect(expected));
  assert.equal(Object.assign(pages[2], { language: "uk" }).language, "uk");
});

test("decode takes any kind of bytes, from any realm", () => {
  const { buffer } = Uint8Array.of(0, 0x80, 0x41, 0);
  for (const bytes of [buffer.slice(1, 3), new DataView(buffer, 1, 2), runInNewContext("Uint8Array.of(0x80, 0x41)")]) {
    assert.equal(decode(bytes, { encoding: "latin1" }).text, "€A");
  }
  assert.equal(decode(new Uint8Array()).text, "");
});

test("only the first byte order mark is dropped", () => {
  assert.equal(decode(hex("efbbbf efbbbf 41")).text, "\uFEFFA");
  assert.equal(decode(Buffer.from("+/v8-A"), { encoding: "utf-7" }).text, "A");
});

test("malformed bytes are replaced, left out or refused", () => {
  const read = (errors) => decode(hex("41 ff 42 e2"), { encoding: "utf-8", errors });
  assert.deepEqual([read().text, read().replacements], ["A\uFFFDB\uFFFD", 2]);
  assert.deepEqual([read("ignore").text, read("ignore").replacements], ["AB", 2]);
  assert.throws(() => read("strict"), { name: "MalformedError", offset: 1, message: /offset 1 .* UTF-8/ });
});

test("decodeResponse uses the Content-Type", async () => {
  const response = new Response(hex("a4"), { headers: { "content-type": "text/plain; charset=iso-8859-15" } });
  await assert.rejects(decodeResponse(response, { encodng: "x" }), /unknown option "encodng"/);
  assert.equal((await decodeResponse(response)).text, "€");
  await assert.rejects(decodeResponse(Promise.resolve(response)), /await fetch/);
});

test("detect names the encoding and the language", () => {
  const { encoding, language, confidence } = detect(encode(RUSSIAN, "cp866"));
  assert.deepEqual([encoding, language, confidence > 0.9], ["IBM866", "ru", true]);
  assert.equal(detect(Buffer.from("plain")).encoding, "US-ASCII");
  assert.equal(detect(hex("89504e470d0a1a0a 0000000d 49484452 00000001")).encoding, null);
  const readings = detectAll(hex("e9 e8"), { candidates: ["koi8-r", "windows-1253"] });
  assert.deepEqual(readings.map((reading) => reading.encoding).sort(), ["KOI8-R", "windows-1253"]);
});

test("encode deals with what an encoding lacks", () => {
  const write = (errors) => Buffer.from(encode("😀é€", "iso-8859-1", { errors })).toString("latin1");
  assert.deepEqual(["replace", "ignore", "xmlcharrefreplace"].map(write), ["?é?", "é", "&#128512;é&#8364;"]);
  assert.throws(() => encode("éé😀", "latin2"), { offset: 2, character: "😀" });
  assert.throws(() => encode("a\ud800"), { name: "UnmappableError", offset: 1 });
  assert.equal(toHex(encode("a\ud800", "utf-8", { errors: "ignore" })), "61");
  assert.equal(toHex(encode("あ€", "iso-2022-jp", { errors: "replace" })), "1b244224221b28423f");
  assert.equal(toHex(encode("A", "utf-8-sig")), "efbbbf41");
  assert.equal(toHex(encode("\n", "ibm1047", { ebcdicNewline: "lf" })), "15");
});

test("every encoding reads back what it writes", () => {
  const sample = String.fromCodePoint(...Array.from({ length: 600 }, (_, i) => 0x20 + i * (i < 300 ? 1 : 67)), 0x2801);
  assert.equal(encodings().filter(({ web }) => web).length, 40);
  for (const { name } of encodings().filter(({ name }) => !["replacement", "TSCII"].includes(name))) {
    const bytes = encode(sample, name, { errors: "ignore" });
    const { text } = decode(bytes, { encoding: name, errors: "strict" });
    // Where a character is left out, an encoding with modes may shift twice, so the bytes need not be the same.
    assert.equal(decode(encode(text, name), { encoding: name, errors: "strict" }).text, text, name);
    assert.ok(text.length > 0 && [...text].every((character) => sample.includes(character)), name);
  }
});

test("references and percent-escapes go both ways", () => {
  assert.equal(escape('<é">', { context: "attribute", ascii: true, style: "named" }), "&lt;&eacute;&quot;&gt;");
  assert.equal(unescape("&eacute;\ud800&#x1F600;"), "é\ud800😀");
  assert.throws(() => escape("😀\0", { context: "xml" }), { name: "UnmappableError", offset: 2 });
  assert.throws(() => unescape("é &nbsp;", { context: "xml" }), { name: "MalformedError", offset: 2 });
  assert.equal(percentEncode("上 海", { set: "form", encoding: "gbk" }), "%C9%CF+%BA%A3");
  assert.equal(percentDecode("%C9%CF+%BA%A3", { set: "form", encoding: "gbk" }), "上 海");
  assert.equal(percentEncode(hex("ff 41")), "%FFA");
});

test("fix repairs strings and bytes, and keeps all else", () => {
  assert.equal(fix("Itâ€™s a cafÃ©"), "It’s a café");
  assert.equal(fix(`\ud800 ${RUSSIAN} cafÃ©`), `\ud800 ${RUSSIAN} café`);
  assert.equal(fix(hex("636166c3a9 0a 636166e9"), { legacy: "latin1" }), "café\ncafé");
  assert.equal(fix("“e\u0301” &amp;", { typography: true, references: true, form: "NFC" }), '"é" &');
  assert.equal(fix("÷ÁÓ", { written: "koi8-r", readAs: "windows-1252" }), "Вас");
  assert.throws(() => fix(hex("89504e470d0a1a0a 0000000d 49484452 00000001")), /binary data/);
});

test("fix repairs only the named fields of a document", () => {
  const json = '{"a": "caf\\u00c3\\u00a9", "b": "cafÃ©"}';
  assert.equal(fix(json, { type: "json", fields: ["a"] }), '{"a": "caf\\u00e9", "b": "cafÃ©"}');
  assert.throws(() => fix(json, { fields: ["c"] }), RangeError);
});

test("explain places each change by the string's own indexes", () => {
  const garbled = "😀 fine\nItâ€™s a cafÃ©";
  const { text, changes } = explain(garbled);
  let rebuilt = garbled;
  for (const { start, end, before, after, line, story } of changes.toReversed()) {
    assert.deepEqual([garbled.slice(start, end), line, story], [before, 2, "UTF-8 read as windows-1252"]);
    rebuilt = rebuilt.slice(0, start) + after + rebuilt.slice(end);
  }
  assert.deepEqual([text, rebuilt], Array(2).fill("😀 fine\nIt’s a café"));
  assert.deepEqual(explain("M\uFFFDller").warningCodes, ["lost-characters"]);
});

test("explain tells what it suspects and leaves", () => {
  const { suspicions, warningCodes } = explain("😀:\nun cafÃ©\nZa¿ó³æ gêœl¹ jaŸñ");
  const [{ story, start, line, decoded }] = suspicions;
  assert.deepEqual([story, start, line, decoded], ["windows-1250 read as windows-1252", 13, 3, false]);
  assert.deepEqual(warningCodes, ["suspected-mojibake"]);
});

test("lost characters are guessed, or taken from an older copy", () => {
  const lost = "Herr M\uFFFDller kommt sp\uFFFDter.";
  const { text, changes } = explain(lost, { guess: true });
  assert.equal(text, "Herr Müller kommt später.");
  assert.deepEqual(
    changes.map(({ guess }) => guess.confidence > 0.6),
    [true, true],
  );
  const original = encode("Herr Möller kommt später.", "latin1");
  assert.equal(fix(lost, { original, legacy: "latin1" }), "Herr Möller kommt später.");
  for (const legacy of [undefined, "latin1"]) {
    assert.equal(fix(lost, { original: "Herr Möller kommt später.", legacy }), "Herr Möller kommt später.");
  }
});

test("wrong arguments give errors that name them", () => {
  const bytes = hex("41");
  for (const [call, name, message] of [
    [() => decode("text"), "TypeError", /already decoded/],
    [() => decode(Promise.resolve()), "TypeError", /await it/],
    [() => fix(7), "TypeError", /a string or bytes, not number/],
    [() => decode(null), "TypeError", /not null/],
    [() => decode(bytes, "utf-8"), "TypeError", /must be an object/],
    [() => decode(bytes, { content_type: "a" }), "TypeError", /there are contentType/],
    [() => decode(bytes, { encoding: 8 }), "TypeError", /encoding must be a string/],
    [() => decode(bytes, { encoding: "shift-jiss" }), "UnknownEncodingError", /did you mean Shift_JIS/],
    [() => decode(bytes, { ebcdicNewline: "cr" }), "RangeError", /^ebcdicNewline must be one of nel, lf/],
    [() => decode(bytes, { candidates: ["utf-7"] }), "RangeError", /cannot be detected/],
    [() => decode(new Uint8Array(2 ** 29 + 1)), "RangeError", /use a stream/],
    [() => encode(bytes), "TypeError", /must be a string/],
    [() => encode("a", "replacement"), "RangeError", /nothing can be written/],
    [() => fix("a", { legacy: "utf-16le" }), "RangeError", /UTF-16LE/],
    [() => fix("a", { type: "html", fields: ["a"] }), "RangeError", /only JSON and CSV/],
    [() => percentEncode("a", { encoding: "cp437" }), "RangeError", /browsers do not use/],
  ]) {
    assert.throws(call, { name, message });
    assert.equal(decode(bytes).text, "A");
  }
});
