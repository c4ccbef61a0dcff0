// Starts the main module in a browser. Bundlers find its file by the `new URL` in `init`.

import init from "../generated/main.js";

await init();

export * from "../generated/main.js";
