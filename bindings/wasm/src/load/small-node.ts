// Starts the small module in node. It does not wait, so `require` works too.

import { readFileSync } from "node:fs";
import { initSync } from "../generated/small.js";

initSync({ module: readFileSync(new URL("../generated/small_bg.wasm", import.meta.url)) });

export * from "../generated/small.js";
