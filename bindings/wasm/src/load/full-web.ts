// Starts the full module in a browser. Bundlers find its file by the `new URL` in `init`.

import init from "../generated/full.js";

await init();

export * from "../generated/full.js";
