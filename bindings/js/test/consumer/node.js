import { readFileSync } from "node:fs";
import { runCases } from "./run-cases.js";

console.log(JSON.stringify(await runCases(JSON.parse(readFileSync(process.argv[2], "utf8")))));
