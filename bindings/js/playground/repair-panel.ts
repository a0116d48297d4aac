// Repairs pasted text as it is typed.

import type { Change, Explanation } from "../src/index.js";
import { find, make } from "./dom.js";
import { spansOf } from "./marks.js";
import { count, errorInWords, guessInWords, repairWarningInWords, sentence, storyInWords } from "./words.js";
import { ask, needLexicon } from "./worker-client.js";

const MOST_CHARACTERS = 500_000;
/** More would make the page slow. The later changes are made, but not marked. */
const MOST_SPANS = 4000;
const MOST_STORIES = 8;

const input = find("#garbled", HTMLTextAreaElement);
const output = find("#repaired", HTMLElement);
const guess = find("#guess", HTMLInputElement);
const copy = find("#copy", HTMLButtonElement);
const stories = find("#stories", HTMLElement);

let isWorking = false;

function inWords(change: Change): string {
  return change.guess ? "Lost, and guessed from the words around. Please check these." : storyInWords(change.story);
}

function markFor(change: Change, text: string): HTMLElement {
  const mark = make("mark", change.guess ? "guess" : "", text);
  mark.title = `Was “${change.before}”. ${change.guess ? guessInWords(change.guess) : inWords(change)}`;
  return mark;
}

function shorten(text: string): string {
  return text.replace(/^(.{24}).+/su, "$1…");
}

function storyItems(changes: readonly Change[]): HTMLElement[] {
  const groups = new Map<string, { first: Change; places: number }>();
  for (const change of changes) {
    const group = groups.get(inWords(change)) ?? { first: change, places: 0 };
    groups.set(inWords(change), { ...group, places: group.places + 1 });
  }
  return [...groups].slice(0, MOST_STORIES).map(([words, { first, places }]) => {
    const after = make("bdi", "", markFor(first, shorten(first.after)));
    const instance = make("span", "instance", make("bdi", "", shorten(first.before)), " → ", after);
    return make("li", "story", make("b", "", count(places, "place")), words, instance);
  });
}

function warningItems({ warnings, warningCodes, suspicions }: Explanation): HTMLElement[] {
  const lost = guess.checked
    ? "Some lost characters could not be guessed."
    : "Some characters were lost for good. Tick “Guess lost characters” to have them guessed.";
  const words = warnings.map((warning, index) =>
    warningCodes[index] === "lost-characters" ? lost : repairWarningInWords(warning),
  );
  const readings = suspicions
    .filter(({ story, decoded }) => story !== null && !decoded)
    .map(({ text, reading }) => [
      "If so, ",
      make("bdi", "", `“${shorten(text)}”`),
      " means ",
      make("bdi", "", `“${shorten(reading)}”`),
      ".",
    ]);
  // Each suspicion has its warning, in the same order.
  return words.map((line, index) =>
    make("li", "note", line, " ", ...(warningCodes[index] === "suspected-mojibake" ? (readings.shift() ?? []) : [])),
  );
}

function showOnly(...items: HTMLElement[]): void {
  output.replaceChildren();
  stories.replaceChildren(...items);
}

async function repair(text: string, guesses: boolean): Promise<void> {
  if (text === "") {
    showOnly();
  } else if (text.length > MOST_CHARACTERS) {
    showOnly(make("li", "note bad", "This is too long to repair as you type. Save it as a file, and drop that above."));
  } else {
    if (guesses) await needLexicon();
    const explanation = await ask("explain", { text, guess: guesses });
    const items = [...storyItems(explanation.changes), ...warningItems(explanation)];
    const spans = spansOf(explanation, MOST_SPANS);
    output.replaceChildren(...spans.map((span) => (span.change ? markFor(span.change, span.text) : span.text)));
    stories.replaceChildren(
      ...(items.length > 0 ? items : [make("li", "story", "Nothing here looks garbled, so nothing was changed.")]),
    );
  }
}

/** One repair runs at a time. If the text has changed by its end, the next takes the newest. */
async function update(): Promise<void> {
  if (isWorking) return;
  isWorking = true;
  output.ariaBusy = "true";
  let text, guesses;
  do {
    [text, guesses] = [input.value, guess.checked];
    await repair(text, guesses).catch((error: unknown) => {
      showOnly(make("li", "note bad", sentence(errorInWords(error))));
    });
  } while (text !== input.value || guesses !== guess.checked);
  isWorking = false;
  output.ariaBusy = "false";
  Object.assign(copy, { disabled: !output.hasChildNodes(), textContent: "Copy" });
}

async function copyOutput(): Promise<void> {
  try {
    await navigator.clipboard.writeText(output.textContent);
    copy.textContent = "Copied";
  } catch {
    // A page from a plain HTTP server has no clipboard.
    getSelection()?.selectAllChildren(output);
    copy.textContent = "Selected: now copy it";
  }
}

export function tryText(text: string, guesses: boolean): void {
  input.value = text;
  guess.checked = guesses;
  void update();
}

export function startRepairPanel(): void {
  for (const control of [input, guess]) control.addEventListener("input", () => void update());
  copy.addEventListener("click", () => void copyOutput());
  void update();
}
