// What the page asks of its worker.

import type { Decision, EncodingInfo, Explanation } from "../src/index.js";
import type { Sample } from "./worker/readings.js";

export interface Reading {
  file: File;
  /** The user's choice. */
  encoding: string | undefined;
  repair: boolean;
  /** Whether it is read as UTF-8, once that is known. */
  isUtf8: boolean;
}

export interface Inspection {
  decision: Decision;
  /** The likeliest first; none if there is only one. */
  readings: Sample[];
  replacements: number;
  /** The start of the text, or a part from its first line that is not ASCII if the start has none. */
  preview: string;
  previewPlace: "whole" | "start" | "middle";
  /** Whether repair would change the preview. */
  isGarbled: boolean;
  /** With `Reading.repair`: what it lost or left. */
  repairWarnings: Pick<Explanation, "warnings" | "warningCodes">;
}

export interface Tasks {
  inspect(reading: Reading): Inspection;
  convert(how: Reading & { bom: boolean; relabel: boolean }): Blob;
  explain(how: { text: string; guess: boolean }): Explanation;
  encode(how: { text: string; encoding: string }): Blob;
  encodings(nothing: null): EncodingInfo[];
  /** In base 64. */
  setLexicon(lexicon: string): null;
}

export type Request = { id: number; task: keyof Tasks; argument: unknown } | { id: number; task: "cancel" };
export type Reply = { id: number } & ({ progress: number } | { result: unknown } | { error: string });
