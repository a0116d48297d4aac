import { runCases } from "./run-cases.js";

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const inWorker = (cases) =>
  new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.postMessage(cases);
  });
window.runners = { page: runCases, worker: inWorker };
