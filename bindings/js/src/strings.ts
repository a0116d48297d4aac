// JavaScript's strings are UTF-16 and may hold half a surrogate pair; the module's text is UTF-8.

/** With the flag `u`, a whole pair does not match. */
const LONE_SURROGATE = /[\ud800-\udfff]/u;

/** Gives -1 if there is none. */
export function findLoneSurrogate(text: string): number {
  return (text as { isWellFormed?: () => boolean }).isWellFormed?.() ? -1 : text.search(LONE_SURROGATE);
}

export function withoutLoneSurrogates(text: string): string {
  return text.split(LONE_SURROGATE).join("");
}

/** Changes each stretch between lone surrogates, which stay. */
export function aroundSurrogates(text: string, change: (stretch: string, index: number) => string): string {
  return findLoneSurrogate(text) < 0 ? change(text, 0) : text.replace(/[^\ud800-\udfff]+/gu, change);
}

export function characterAt(text: string, index: number): string {
  return String.fromCodePoint(text.codePointAt(index) ?? 0xfffd);
}

/** Gives a function from offsets in the UTF-8 of `text` to indexes. Each call takes time for its distance from the last. */
export function indexFinder(text: string): (offset: number) => number {
  // Each half of a surrogate pair stands for two of its four bytes.
  const size = (unit: number): number => (unit < 0x80 ? 1 : unit < 0x800 || (unit & 0xf800) === 0xd800 ? 2 : 3);
  let index = 0;
  let reached = 0;
  return (offset) => {
    while (reached > offset && index > 0) reached -= size(text.charCodeAt(--index));
    while (reached < offset && index < text.length) reached += size(text.charCodeAt(index++));
    return index;
  };
}

/** Joins the halves of a pair that a chunk's end has parted. */
export class PairJoiner {
  #held = "";

  take(chunk: string, last: boolean): string {
    const text = this.#held + chunk;
    const isCut = !last && /[\ud800-\udbff]/.test(text.slice(-1));
    this.#held = isCut ? text.slice(-1) : "";
    return isCut ? text.slice(0, -1) : text;
  }
}
