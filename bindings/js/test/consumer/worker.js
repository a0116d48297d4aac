import { runCases } from "./run-cases.js";

onmessage = async ({ data }) => postMessage(await runCases(data));
