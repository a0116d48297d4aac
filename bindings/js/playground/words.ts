// The library's results in words for people who do not program.

import type { Evidence, Guess, Source } from "../src/index.js";
import type { Inspection } from "./messages.js";

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function sizeInWords(bytes: number): string {
  if (bytes < 1000) return count(bytes, "byte");
  const [divisor, unit] = bytes < 1e6 ? [1e3, "kB"] : bytes < 1e9 ? [1e6, "MB"] : [1e9, "GB"];
  return `${(bytes / divisor).toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}

/** A guess is never called certain. */
export function percent(chance: number): string {
  return chance < 0.01 ? "<1%" : `${String(Math.min(99, Math.round(100 * chance)))}%`;
}

export function guessInWords({ confidence, alternatives }: Guess): string {
  const others = alternatives.map(({ text }) => `“${text}”`).join(", ");
  return `A guess, ${percent(confidence)} sure.${others && ` It could also be ${others}.`}`;
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

export function errorInWords(error: unknown): string {
  return error instanceof Error ? error.message.replace(/\.$/, "") : String(error);
}

export function languageInWords(tag: string | null): string {
  return tag === null ? "" : (new Intl.DisplayNames("en", { type: "language", fallback: "none" }).of(tag) ?? "");
}

const PLACES: Partial<Record<Source, string>> = {
  meta: "Its meta tag",
  directive: "Its page directive",
  "xml-declaration": "Its XML declaration",
  "css-charset": "Its @charset rule",
};

function labelInWords({ source, label, encoding, note }: Evidence): string[] {
  if (source === "bom") return [`It starts with the byte order mark of ${encoding ?? label}.`];
  const place = PLACES[source];
  return place ? [`${place} says “${label}”${note ? ` (${note})` : ""}.`] : [];
}

export function evidenceInWords({ decision, replacements }: Inspection): string[] {
  const { encoding, source, ascii, evidence } = decision;
  const labels = evidence.flatMap(labelInWords);
  if (ascii) return [...labels, "It has only plain English letters, digits and signs, so it is valid UTF-8 already."];
  if (source === "default") return [...labels, "Nothing shows its encoding, so this is the usual one for such a file."];
  if (source !== "detected") return labels;
  if (encoding === "UTF-8" && replacements === 0 && labels.length === 0) {
    return ["It is UTF-8 already. If Excel shows the wrong letters, download it with “For Excel” ticked."];
  }
  return labels.length > 0
    ? [...labels, "But its bytes make more sense in this encoding."]
    : ["The file does not name its encoding. Of all readings, this one is most like real language."];
}

/** An empty sentence is one that the evidence has already given. */
const WARNINGS: Record<string, string> = {
  "uncertain-guess": "This is only a guess. Please check the text, and compare the other readings.",
  "no-encoding-fits": "No known encoding fits this file well. This one is only the nearest.",
  "mixed-encodings": "Some lines are UTF-8 and others are not. “Repair garbled text” may set them right.",
  contradicted: "The file’s bytes look like another encoding. Please check the text.",
  "bom-overrides-choice": "The byte order mark settles the encoding, so your choice is not used.",
  overruled: "",
  "ignored-label": "",
};

export function warningsInWords(inspection: Inspection, repairs: boolean): string[] {
  const { decision, replacements, isGarbled, repairWarnings } = inspection;
  const sentences = decision.warnings.map((warning, index) => {
    const code = decision.warningCodes[index] ?? "";
    return repairs && code === "mixed-encodings" ? "" : (WARNINGS[code] ?? sentence(warning));
  });
  // Repair reads every stray byte among UTF-8, but for those of binary data.
  const isMended =
    repairs && decision.encoding === "UTF-8" && !repairWarnings.warningCodes.some((code) => code.startsWith("binary"));
  if (replacements > 0 && !isMended) {
    const advice = decision.encoding === "UTF-8" && !repairs ? " “Repair garbled text” may bring them back." : "";
    sentences.push(`In ${count(replacements, "place")}, the bytes cannot be read this way and become �.${advice}`);
  }
  if (isGarbled && !decision.warningCodes.includes("mixed-encodings")) {
    sentences.push("Some of this text was garbled before it was saved. Tick “Repair garbled text” to mend it.");
  }
  return [...sentences.filter(Boolean), ...repairWarnings.warnings.map(repairWarningInWords)];
}

/** Leaves out what is for programmers: byte offsets, and after a semicolon, advice on options. */
export function repairWarningInWords(warning: string): string {
  return storyInWords(
    warning
      .replace(/; [^;"]*$/, "")
      .replace(/at offset \d+, line/, "on line")
      .replace("may be", "may have been"),
  );
}

/** From "UTF-8 read as windows-1252, twice" and the like. */
export function storyInWords(story: string): string {
  return sentence(story.replace(/([^\s,]+) read as ([^\s,]+)/g, "saved as $1 but opened as $2"));
}
