// The worker does all the work, so that the page stays responsive.

import { Engine } from "../../src/engine.js";
import { encode, encodings, explain } from "../../src/index.js";
import { fromBase64 } from "../../src/platform-web.js";
import type { Reply, Request, Tasks } from "../messages.js";
import { convert, inspect, type Watch } from "./files.js";

type Handlers = {
  [Name in keyof Tasks]: (
    argument: Parameters<Tasks[Name]>[0],
    watch: Watch,
  ) => ReturnType<Tasks[Name]> | Promise<ReturnType<Tasks[Name]>>;
};

const handlers: Handlers = {
  inspect,
  convert,
  explain: ({ text, guess }) => explain(text.toWellFormed(), { guess }),
  encode: ({ text, encoding }) => new Blob([encode(text, encoding)]),
  encodings,
  setLexicon: (lexicon) => {
    Engine.current.needLexicon(fromBase64(lexicon));
    return null;
  },
};

const running = new Map<number, AbortController>();

function reply(message: Reply): void {
  postMessage(message);
}

async function serve(request: Request): Promise<void> {
  const { id } = request;
  if (request.task === "cancel") {
    running.get(id)?.abort();
    return;
  }
  const controller = new AbortController();
  running.set(id, controller);
  const onProgress = (progress: number): void => {
    reply({ id, progress });
  };
  try {
    reply({
      id,
      result: await handlers[request.task](request.argument as never, { onProgress, signal: controller.signal }),
    });
  } catch (error) {
    reply({ id, error: error instanceof Error ? error.message : String(error) });
  } finally {
    running.delete(id);
  }
}

addEventListener("message", (event: MessageEvent<Request>) => void serve(event.data));
