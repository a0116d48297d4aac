// The page's side of the worker.

import type { Reply, Request, Tasks } from "./messages.js";

/** build.js defines it. */
declare const WORKER_SOURCE: string;

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
  onProgress?(fraction: number): void;
}

const worker = new Worker(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })));
const pending = new Map<number, Pending>();
let lastId = 0;

worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
  const waiter = pending.get(data.id);
  if ("progress" in data) {
    waiter?.onProgress?.(data.progress);
    return;
  }
  pending.delete(data.id);
  if ("error" in data) waiter?.reject(new Error(data.error));
  else waiter?.resolve(data.result);
});

worker.addEventListener("error", ({ message }) => {
  for (const waiter of pending.values()) waiter.reject(new Error(message));
  pending.clear();
});

export function ask<Name extends keyof Tasks>(
  task: Name,
  argument: Parameters<Tasks[Name]>[0],
  { signal, ...watch }: { signal?: AbortSignal; onProgress?: (fraction: number) => void } = {},
): Promise<ReturnType<Tasks[Name]>> {
  const id = ++lastId;
  return new Promise((resolve, reject) => {
    pending.set(id, { resolve, reject, ...watch });
    worker.postMessage({ id, task, argument } satisfies Request);
    signal?.addEventListener("abort", () => {
      pending.delete(id);
      worker.postMessage({ id, task: "cancel" } satisfies Request);
      reject(new Error("cancelled"));
    });
  });
}

let lexicon: Promise<unknown> | undefined;

/** Loads the lexicon from the page's own folder, once. It comes as a script, for a page from disk cannot fetch. */
export function needLexicon(): Promise<unknown> {
  return (lexicon ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: "lexicon.js" });
    script.onload = () => {
      const holder = globalThis as { charsiftLexicon?: string };
      resolve(ask("setLexicon", holder.charsiftLexicon ?? ""));
      delete holder.charsiftLexicon;
    };
    script.onerror = () => {
      lexicon = undefined;
      reject(new Error("guessing needs lexicon.js, which could not be loaded from this page’s folder"));
    };
    document.head.append(script);
  }));
}
