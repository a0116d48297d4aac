// Prints the encoding of each file that is named, for ../shared/tools/score_detection.

import { readFileSync } from "node:fs";
import { detect } from "../../bindings/js/dist/node/index.mjs";

for (const path of process.argv.slice(2)) console.log(detect(readFileSync(path)).encoding);
