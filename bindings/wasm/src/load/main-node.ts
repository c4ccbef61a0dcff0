// Starts the main module in node. It does not wait, so `require` works too.

import { readFileSync } from "node:fs";
import { initSync } from "../generated/main.js";

initSync({ module: readFileSync(new URL("../generated/main_bg.wasm", import.meta.url)) });

export * from "../generated/main.js";
