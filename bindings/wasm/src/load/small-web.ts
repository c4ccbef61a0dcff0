// Starts the small module in a browser. Bundlers find its file by the `new URL` in `init`.

import init from "../generated/small.js";

await init();

export * from "../generated/small.js";
