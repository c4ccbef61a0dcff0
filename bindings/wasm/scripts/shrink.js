// Makes a WebAssembly module smaller, with binaryen: node scripts/shrink.js FROM TO

import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";

/** Those that Rust uses on this target, and SIMD. */
const FEATURES = `MutableGlobals NontrappingFPToInt BulkMemory BulkMemoryOpt SignExt ReferenceTypes Multivalue
  CallIndirectOverlong SIMD128`.split(/\s+/);

/** This target has nowhere to print a panic, so the trap that ends it is all that anyone sees. */
const PANICS = /^(core|alloc)\S*::(panicking::\S*|\w+_fail(ed)?|capacity_overflow|handle_alloc_error)$/;

/** A panic's location is four words: the address and length of a file's name, a line and a column. */
const LOCATION_BYTES = 16;

/** Nothing reads the locations once panics only trap, and zeroes cost nothing to download. */
function withoutLocations(bytes) {
  const parsed = binaryen.readBinary(bytes);
  const { offset, data } = parsed.getDataSegmentInfo(parsed.getDataSegment(".rodata"));
  const constants = Buffer.from(data);
  const inFile = bytes.indexOf(constants);
  for (let at = 0; at + LOCATION_BYTES <= constants.length; at += 4) {
    const start = constants.readUInt32LE(at) - offset;
    const end = start + constants.readUInt32LE(at + 4);
    if (start >= 0 && end > start && constants.toString("latin1", end - 3, end + 1) === ".rs\0") {
      bytes.fill(0, inFile + at, inFile + at + LOCATION_BYTES);
    }
  }
  return bytes;
}

const [from, to] = process.argv.slice(2);
const module = binaryen.readBinary(withoutLocations(readFileSync(from)));
module.setFeatures(FEATURES.reduce((all, name) => all | binaryen.Features[name], 0));

for (let index = 0; index < module.getNumFunctions(); index++) {
  const candidate = module.getFunctionByIndex(index);
  if (PANICS.test(binaryen.Function.getName(candidate))) {
    binaryen.Function.setBody(candidate, module.unreachable());
  }
}

binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
// Many small functions, with those of one name side by side, are what gzip does best on.
binaryen.setOneCallerInlineMaxSize(0);
module.optimize();
module.runPasses(["reorder-functions-by-name", "strip-producers"]);
if (!module.validate()) {
  throw new Error("the module is no longer valid");
}
writeFileSync(to, module.emitBinary());
