// Starts the full module in node. It does not wait, so `require` works too.

import { readFileSync } from "node:fs";
import { initSync } from "../generated/full.js";

initSync({ module: readFileSync(new URL("../generated/full_bg.wasm", import.meta.url)) });

export * from "../generated/full.js";
