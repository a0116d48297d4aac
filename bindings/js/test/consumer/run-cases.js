// Runs cases of the form {id, call, input, options, expected}. Bytes are {hex}. It works in Node and in browsers.

import * as charsift from "charsift";
import { loadLexicon } from "charsift/lexicon";

const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

async function decodeInChunks(bytes, options) {
  const decoder = new charsift.DecodeStream(options);
  const source = new ReadableStream({
    start(controller) {
      for (let at = 0; at < bytes.length; at += 37) controller.enqueue(bytes.subarray(at, at + 37));
      controller.close();
    },
  });
  let text = "";
  for await (const piece of source.pipeThrough(decoder)) text += piece;
  return { encoding: decoder.decision.encoding, text };
}

const CALLS = {
  guess: (text) => loadLexicon().then(() => charsift.fix(text, { guess: true })),
  ...charsift,
  decodeInChunks,
  decodeResponse: (bytes, { contentType, ...options }) =>
    charsift.decodeResponse(
      new Response(bytes, { headers: contentType ? { "content-type": contentType } : {} }),
      options,
    ),
  encode: (text, { encoding }) => toHex(charsift.encode(text, encoding)),
};

/** Gives the number of cases that passed, and the ids of the others. An expected object need not have every field. */
export async function runCases(cases) {
  const failed = [];
  for (const { id, call, input, options, expected } of cases) {
    try {
      const result = await CALLS[call](input.hex === undefined ? input : fromHex(input.hex), options);
      const isRight =
        typeof expected === "string"
          ? result === expected
          : Object.keys(expected).every((key) => result[key] === expected[key]);
      if (!isRight) failed.push(id);
    } catch (error) {
      failed.push(`${id}: ${error}`);
    }
  }
  return { passed: cases.length - failed.length, failed };
}
