// Makes a module of WebAssembly smaller with binaryen, and packs it into a script: node scripts/shrink.js FROM TO
//
// A file of its own would have to be fetched, awaited, and found again by each bundler. A script needs none of that, and
// since it holds the module deflated, it is hardly a larger download.

import { readFileSync, writeFileSync } from "node:fs";
import zopfli from "@gfx/zopfli";
import binaryen from "binaryen";

/** Those that Rust uses on this target, and SIMD. */
const FEATURES = `MutableGlobals NontrappingFPToInt BulkMemory BulkMemoryOpt SignExt ReferenceTypes Multivalue
  CallIndirectOverlong SIMD128`.split(/\s+/);

/** This target has nowhere to print a panic, so the trap that ends it is all that anyone sees. */
const PANICS = /^(core|alloc)\S*::(panicking::\S*|\w+_fail(ed)?|capacity_overflow|handle_alloc_error)$/;

/** What Rust keeps of the place of a panic: the address and length of a file's name, a line and a column. */
const PLACE_BYTES = 16;

/** Only panics read those places, and zeros take no room. */
function withoutPlaces(file) {
  const whole = binaryen.readBinary(file);
  const { offset, data } = whole.getDataSegmentInfo(whole.getDataSegment(".rodata"));
  const original = Buffer.from(data);
  const constants = file.subarray(file.indexOf(original));
  for (let place = 0; place + PLACE_BYTES <= original.length; place += 4) {
    const start = original.readUInt32LE(place) - offset;
    const end = start + original.readUInt32LE(place + 4);
    if (start >= 0 && end < original.length && /^[!-~]*\/[!-~]*\.rs\0$/.test(original.toString("latin1", start, end + 1))) {
      constants.fill(0, place, place + PLACE_BYTES).fill(0, start, end);
    }
  }
  return file;
}

const [from, to] = process.argv.slice(2);
const module = binaryen.readBinary(withoutPlaces(readFileSync(from)));
module.setFeatures(FEATURES.reduce((all, name) => all | binaryen.Features[name], 0));

for (let index = 0; index < module.getNumFunctions(); index++) {
  const callee = module.getFunctionByIndex(index);
  if (PANICS.test(binaryen.Function.getName(callee))) {
    binaryen.Function.setBody(callee, module.unreachable());
  }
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
// The copies of one generic function then lie side by side, where deflate finds them.
module.runPasses(["reorder-functions-by-name"]);

if (!module.validate()) {
  throw new Error("the module is no longer valid");
}
const packed = Buffer.from(await zopfli.deflateAsync(module.emitBinary(), {})).toString("base64");
writeFileSync(to, `export const PACKED: string = "${packed}";\n`);
