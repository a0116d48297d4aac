// Finds the places where the readings of a file differ, so that the same words can stand side by side.

import { type Candidate, decode } from "../../src/index.js";

/** A reading's words at those places, each with whether it differs. */
export interface Sample extends Pick<Candidate, "encoding" | "confidence"> {
  parts: [text: string, differs: boolean][];
}

const MOST_READINGS = 4;
const WINDOW_SIZE = 256 << 10;
const WORDS_AROUND = 1;
const MOST_WORD_LENGTH = 24;

/** Words at the even indexes, and what separates them at the odd. These separators are no part of any character. */
function split(text: string): string[] {
  return text.split(/([\0-/:-?]+)/);
}

/** Whole words are marked, so that joined scripts keep their shapes. A long one is cut around its first difference. */
function shorten(word: string, other: string): string {
  const [own, others] = [Array.from(word), Array.from(other)];
  const start = Math.max(0, own.findIndex((character, i) => character !== others[i]) - MOST_WORD_LENGTH / 2);
  return own.length <= MOST_WORD_LENGTH ? word : `${own.slice(start, start + MOST_WORD_LENGTH).join("")}…`;
}

/** `start` is the byte from which the encoding matters. The first candidate is the best. */
export async function compareReadings(file: File, start: number, all: readonly Candidate[]): Promise<Sample[]> {
  if (all.length < 2) return [];
  const candidates = all.slice(0, MOST_READINGS);
  const bytes = await file.slice(start, start + WINDOW_SIZE).arrayBuffer();
  const readings = candidates.map(({ encoding }) => split(decode(bytes, { encoding, type: "text" }).text));
  const [best = [], ...others] = readings;
  const places = others.map((words) => words.findIndex((word, i) => word !== best[i]));
  const shown = new Set<number>();
  for (const place of places.filter((found) => found >= 0)) {
    for (let i = Math.max(0, place - 2 * WORDS_AROUND); i <= place + 2 * WORDS_AROUND; i++) shown.add(i);
  }
  const indexes = [...shown].sort((a, b) => a - b);

  return candidates.map(({ encoding, confidence, sample }, rank) => {
    // The detector's own sample serves for a reading that differs only beyond the window.
    if (rank > 0 && places[rank - 1] === -1) return { encoding, confidence, parts: [[sample, false]] };
    const parts = indexes.flatMap((i): Sample["parts"] => {
      const word = readings[rank]?.[i] ?? "";
      const rival = (rank === 0 ? others : [best]).map((words) => words[i] ?? "").find((other) => other !== word);
      const gap: Sample["parts"] = i !== indexes[0] && !shown.has(i - 1) ? [[" … ", false]] : [];
      return [...gap, [shorten(word.replace(/\s+/g, " "), rival ?? word), rival !== undefined]];
    });
    return { encoding, confidence, parts };
  });
}
