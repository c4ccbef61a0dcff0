// Makes a WebAssembly module smaller, with binaryen: node scripts/shrink.js FROM TO

import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";
import { functionNames, zeroUnreadConstants } from "./constants.js";
import { withLikeFunctionsTogether } from "./order.js";

/** Those that Rust uses on this target, and SIMD. */
const FEATURES = `MutableGlobals NontrappingFPToInt BulkMemory BulkMemoryOpt SignExt ReferenceTypes Multivalue
  CallIndirectOverlong SIMD128`.split(/\s+/);

/** This target has nowhere to print a panic, so the trap that ends it is all that anyone sees. */
const PANICS = /^(core|alloc)\S*::(panicking::\S*|\w+_fail(ed)?|capacity_overflow|handle_alloc_error)$/;

const [from, to] = process.argv.slice(2);
const bytes = readFileSync(from);
zeroUnreadConstants(bytes);
const module = binaryen.readBinary(bytes);
module.setFeatures(FEATURES.reduce((all, name) => all | binaryen.Features[name], 0));

for (const name of functionNames(module).filter((name) => PANICS.test(name))) {
  binaryen.Function.setBody(module.getFunction(name), module.unreachable());
}

binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
// Many small functions are what gzip does best on.
binaryen.setOneCallerInlineMaxSize(0);
// The lowest KiB is the far end of the stack. With it unused, constant offsets move into the loads and stores.
binaryen.setLowMemoryUnused(true);
binaryen.setZeroFilledMemory(true);
module.optimize();
// The control flow is rebuilt without its branches to panics, and two rounds clean up after that.
module.runPasses(["flatten", "rereloop", "strip-producers"]);
module.optimize();
module.optimize();

const ordered = withLikeFunctionsTogether(module);
if (!ordered.validate()) {
  throw new Error("the module is no longer valid");
}
writeFileSync(to, ordered.emitBinary());
