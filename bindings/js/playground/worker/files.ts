// Reads a file in slices, whatever its size.

import { DecodeConverter } from "../../src/decoding.js";
import { type Bytes, type DocumentType, fix, sniff } from "../../src/index.js";
import { FixConverter } from "../../src/repair.js";
import type { Inspection, Reading } from "../messages.js";
import { compareReadings } from "./readings.js";

export interface Watch {
  onProgress: (fraction: number) => void;
  signal: AbortSignal;
}

const SLICE_SIZE = 2 << 20;
const PREVIEW_LENGTH = 6000;
/** An ASP page names its encoding by number. */
const UTF8_CODE_PAGE = "65001";
const NOT_ASCII = /[^\0-\x7f]/;

/** The way from a file's bytes to its text. The preview and the download both take it, so that they agree. */
class FileText {
  readonly decoder: DecodeConverter;
  readonly fixer: FixConverter | undefined;
  readonly #reading: Reading;
  readonly #utf8 = new TextDecoder();

  constructor(reading: Reading) {
    const { file, encoding, repair } = (this.#reading = reading);
    this.decoder = new DecodeConverter({ fileName: file.name, encoding, trust: "bytes", samples: true });
    this.fixer = repair ? new FixConverter({ type: "auto" }, [["file_name", file.name]]) : undefined;
  }

  async *pieces(watch: Watch): AsyncGenerator<string> {
    const { file, isUtf8 } = this.#reading;
    try {
      for (let start = 0, last = false; !last; start += SLICE_SIZE) {
        const bytes = await file.slice(start, start + SLICE_SIZE).arrayBuffer();
        watch.signal.throwIfAborted();
        last = start + SLICE_SIZE >= file.size;
        const text = this.decoder.write(bytes, last);
        // Among UTF-8 there may be legacy bytes, which repair reads and a decoder would lose.
        yield this.fixer ? this.#utf8.decode(this.fixer.write(isUtf8 ? bytes : text, last), { stream: !last }) : text;
        watch.onProgress((start + bytes.byteLength) / Math.max(file.size, 1));
      }
    } finally {
      this.decoder.close();
      this.fixer?.close();
    }
  }
}

/** A preview of `text` from `start`, without half a character at either end. */
function previewFrom(text: string, start: number): string {
  return text.slice(start, start + PREVIEW_LENGTH).replace(/[\ud800-\udfff]/gu, "");
}

export async function inspect(reading: Reading, watch: Watch): Promise<Inspection> {
  const source = new FileText(reading);
  const { decoder, fixer } = source;
  let start = "";
  let middle = "";
  let middleOffset = 0; // Only ASCII comes before it, so it counts both characters and bytes.
  let length = 0;
  for await (const text of source.pieces(watch)) {
    if (decoder.decision?.binary && reading.encoding === undefined) break;
    if (start.length < PREVIEW_LENGTH) start = previewFrom(start + text, 0);
    const found = middle || NOT_ASCII.test(start) ? -1 : text.search(NOT_ASCII);
    if (found >= 0) {
      const lineStart = Math.max(text.lastIndexOf("\n", found) + 1, found - 200);
      middle = previewFrom(text, lineStart);
      middleOffset = length + lineStart;
    }
    length += text.length;
  }
  if (!decoder.decision) throw new Error("the file ended before its encoding was decided");
  const preview = middle || start;
  return {
    decision: decoder.decision,
    readings: await compareReadings(reading.file, middleOffset, [decoder.decision, ...decoder.decision.alternatives]),
    replacements: decoder.replacements,
    preview,
    previewPlace: middle ? "middle" : start.length < length ? "start" : "whole",
    isGarbled: !fixer && fix(preview) !== preview,
    repairWarnings: { warnings: fixer?.warnings ?? [], warningCodes: fixer?.warningCodes ?? [] },
  };
}

/** Puts UTF-8 in the place of each label that names another encoding. `start` is the start of a document in UTF-8. */
function relabel(start: Bytes, fileName: string, type: DocumentType | undefined): BlobPart[] {
  const labels = sniff(start, { fileName, type }).evidence.flatMap(({ source, label, offset, encoding }) =>
    offset === null || (encoding === "UTF-8" && /^utf-?8$/i.test(label)) ? [] : [{ source, label, offset }],
  );
  const parts: BlobPart[] = [];
  let copied = 0;
  for (const { source, label, offset } of labels.sort((a, b) => a.offset - b.offset)) {
    if (offset < copied || new TextDecoder().decode(start.subarray(offset, offset + label.length)) !== label) continue;
    parts.push(
      start.subarray(copied, offset),
      /^\d+$/.test(label) && source === "directive" ? UTF8_CODE_PAGE : "UTF-8",
    );
    copied = offset + label.length;
  }
  return [...parts, start.subarray(copied)];
}

export async function convert(how: Reading & { bom: boolean; relabel: boolean }, watch: Watch): Promise<Blob> {
  const source = new FileText(how);
  const encoder = new TextEncoder();
  // The browser may keep a Blob on disk, so the output need not fit in memory.
  const parts: BlobPart[] = how.bom ? ["\uFEFF"] : [];
  let relabels = how.relabel;
  for await (const text of source.pieces(watch)) {
    const bytes = encoder.encode(text);
    if (bytes.length === 0) continue;
    parts.push(new Blob(relabels ? relabel(bytes, how.file.name, source.decoder.decision?.type) : [bytes]));
    relabels = false;
  }
  return new Blob(parts, { type: "application/octet-stream" });
}
