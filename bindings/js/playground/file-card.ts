// One dropped file: its encoding, its text, the other readings, and the download.

import type { EncodingInfo } from "../src/index.js";
import { find, make, makeButton } from "./dom.js";
import type { Inspection, Reading } from "./messages.js";
import { errorInWords, evidenceInWords, languageInWords, percent, sizeInWords, warningsInWords } from "./words.js";
import { ask } from "./worker-client.js";
import type { Sample } from "./worker/readings.js";

const MOST_BYTES = 1e9;
const DOUBTFUL = 0.9;
const NOT_TEXT =
  "This is not a text file, so it has no encoding. If it is a spreadsheet or a document, save it as CSV or text first; " +
  "if it is an archive, unpack it.";
const CUTS = {
  whole: "",
  start: "This is the start. The download has the whole file.",
  middle: "This is from the first line where the encoding matters. The download has the whole file.",
};

export class FileCard {
  readonly element = find(
    "article",
    HTMLElement,
    document.importNode(find("#file-card", HTMLTemplateElement).content, true),
  );
  readonly #reading: Reading;
  #work = new AbortController();
  /** What was found before the user chose. */
  #found: string | undefined;

  constructor(file: File, encodings: readonly EncodingInfo[], onRemove: () => void) {
    this.#reading = { file, encoding: undefined, repair: false, isUtf8: false };
    this.element.setAttribute("aria-label", file.name);
    this.#part(".name").textContent = file.name;
    this.#part(".size").textContent = sizeInWords(file.size);
    this.#part(".remove").addEventListener("click", () => {
      this.#work.abort();
      this.element.remove();
      onRemove();
    });
    this.#part(".download").addEventListener("click", () => void this.#download());
    this.#checkbox(".repair").addEventListener("change", () => {
      this.#reading.repair = this.#checkbox(".repair").checked;
      void this.#inspect();
    });

    const other = find(".other", HTMLSelectElement, this.element);
    for (const [label, web] of [
      ["Common", true],
      ["Rare", false],
    ] as const) {
      const names = encodings.filter((encoding) => encoding.web === web && encoding.name !== "replacement");
      other.append(Object.assign(make("optgroup", "", ...names.map(({ name }) => new Option(name))), { label }));
    }
    other.addEventListener("change", () => {
      this.#choose(other.value);
    });

    if (file.size > MOST_BYTES)
      this.#refuse(
        "This file is too large for this page, which takes up to 1 GB. The charsift command converts files of any size.",
      );
    else if (file.size === 0) this.#refuse("This file is empty.");
    else void this.#inspect();
  }

  #part(selector: string): HTMLElement {
    return find(selector, HTMLElement, this.element);
  }

  #checkbox(selector: string): HTMLInputElement {
    return find(selector, HTMLInputElement, this.element);
  }

  #refuse(message: string): void {
    Object.assign(this.#part(".message"), { textContent: message, hidden: false });
    this.#part("progress").classList.add("idle");
  }

  /** Shows the progress of `task`, which ends whatever was running. */
  async #run(
    task: (watch: { signal: AbortSignal; onProgress: (fraction: number) => void }) => Promise<void>,
  ): Promise<void> {
    this.#work.abort();
    const { signal } = (this.#work = new AbortController());
    const progress = find("progress", HTMLProgressElement, this.element);
    progress.value = 0;
    progress.classList.remove("idle");
    this.#part(".message").hidden = true;
    this.element.ariaBusy = "true";
    try {
      await task({ signal, onProgress: (fraction) => (progress.value = fraction) });
    } catch (error) {
      if (!signal.aborted)
        this.#refuse(`This could not be read. Is it a folder, or has it changed? (${errorInWords(error)})`);
    }
    if (signal.aborted) return;
    progress.classList.add("idle");
    this.element.ariaBusy = "false";
  }

  async #inspect(): Promise<void> {
    const download = find(".download", HTMLButtonElement, this.element);
    download.disabled = true; // Until the card shows what would be downloaded.
    await this.#run(async (watch) => {
      const inspection = await ask("inspect", this.#reading, watch);
      if (inspection.decision.binary && this.#reading.encoding === undefined) this.#refuse(NOT_TEXT);
      else this.#show(inspection);
      download.disabled = false;
    });
  }

  #choose(encoding: string): void {
    this.#reading.encoding = encoding === "" || encoding === this.#found ? undefined : encoding;
    this.#reading.isUtf8 = (this.#reading.encoding ?? this.#found) === "UTF-8";
    void this.#inspect();
  }

  #show(inspection: Inspection): void {
    const { decision, readings, preview, previewPlace } = inspection;
    const { encoding, source, confidence, ascii, language } = decision;
    if (this.#found === undefined) this.#showReadings(readings);
    this.#found ??= encoding;
    this.#reading.isUtf8 = encoding === "UTF-8";
    for (const button of this.element.querySelectorAll<HTMLButtonElement>(".reading")) {
      button.ariaPressed = String(button.value === encoding);
    }
    find(".other", HTMLSelectElement, this.element).value = this.#reading.encoding ?? "";

    const isChosen = source === "user";
    const certainty =
      ascii || source === "bom"
        ? "Certain"
        : confidence === 1 && source !== "detected"
          ? "Declared"
          : `${percent(confidence)} sure`;
    this.#part(".encoding").textContent = ascii && !isChosen ? "ASCII" : encoding;
    this.#part(".confidence").textContent = isChosen ? "Your choice" : certainty;
    this.#part(".confidence").classList.toggle("low", !isChosen && !ascii && confidence < DOUBTFUL);
    this.#part(".language").textContent = languageInWords(language);
    this.#part(".evidence").replaceChildren(...evidenceInWords(inspection).map((line) => make("li", "", line)));
    const warnings = warningsInWords(inspection, this.#reading.repair);
    this.#part(".warnings").replaceChildren(...warnings.map((line) => make("p", "note", line)));
    Object.assign(this.#part(".preview"), { textContent: preview.replace(/\r\n?/g, "\n"), lang: language ?? "" });
    Object.assign(this.#part(".cut"), { textContent: CUTS[previewPlace], hidden: previewPlace === "whole" });
    const hasOtherLabel = decision.evidence.some(
      ({ source, offset, label }) => source !== "bom" && offset !== null && !/^(utf-?8|65001)$/i.test(label),
    );
    this.#checkbox(".relabel").parentElement?.toggleAttribute("hidden", !hasOtherLabel);
    this.#part(".result").hidden = false;
  }

  #showReadings(readings: readonly Sample[]): void {
    const buttons = readings.map(({ encoding, confidence, parts }) => {
      const head = make("span", "reading-head", make("b", "", encoding), percent(confidence));
      const text = make("span", "sample", ...parts.map(([part, differs]) => (differs ? make("mark", "", part) : part)));
      const choose = (): void => {
        this.#choose(encoding);
      };
      return Object.assign(makeButton("reading", choose, head, text), { value: encoding });
    });
    this.#part(".readings").replaceChildren(...buttons);
    this.#part(".choices").hidden = readings.length === 0;
  }

  async #download(): Promise<void> {
    const how = { ...this.#reading, bom: this.#checkbox(".bom").checked, relabel: this.#checkbox(".relabel").checked };
    await this.#run(async (watch) => {
      const href = URL.createObjectURL(await ask("convert", how, watch));
      Object.assign(make("a", ""), { href, download: how.file.name.replace(/(?<=.)(\.[^.]*)?$/, "-utf8$&") }).click();
      setTimeout(() => {
        URL.revokeObjectURL(href);
      }, 60_000);
    });
  }
}
