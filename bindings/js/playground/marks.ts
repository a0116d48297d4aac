// Where the changes of a repair stand in its result.

import type { Change, Explanation } from "../src/index.js";

export interface Span {
  text: string;
  /** Undefined for text that was not changed. */
  change?: Change | undefined;
}

/** Changes whose places in the input overlap, as when a guess completes a word that was repaired. */
function* overlapping(changes: readonly Change[]): Generator<{ start: number; end: number; members: Change[] }> {
  let group;
  for (const change of changes.toSorted((a, b) => a.start - b.start)) {
    if (group && change.start >= group.end) {
      yield group;
      group = undefined;
    }
    group ??= { start: change.start, end: change.end, members: [] as Change[] };
    group.end = Math.max(group.end, change.end);
    group.members.push(change);
  }
  if (group) yield group;
}

/** Cuts the repaired text into spans, about `most` of them; the last has all the rest. */
export function spansOf({ text, changes }: Explanation, most: number): Span[] {
  const spans: Span[] = [];
  let written = 0;
  const cutAt = (end: number, change?: Change): void => {
    if (end > written) spans.push({ text: text.slice(written, end), change });
    written = Math.max(written, end);
  };
  let growth = 0;
  for (const { start, end, members } of overlapping(changes)) {
    if (spans.length >= most) break;
    cutAt(start + growth);
    for (const { before, after } of members) growth += after.length - before.length;
    const repair = members.find(({ guess }) => !guess);
    for (const guessed of members.filter(({ guess }) => guess)) {
      const found = text.slice(written, end + growth).indexOf(guessed.after);
      if (found < 0) continue;
      cutAt(written + found, repair);
      cutAt(written + guessed.after.length, guessed);
    }
    cutAt(end + growth, repair ?? members[0]);
  }
  cutAt(text.length);
  return spans;
}
