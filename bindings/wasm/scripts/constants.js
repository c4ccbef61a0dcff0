// Zeroes the constants of a WebAssembly module that nothing reads. Zeroes cost nothing to download.

import binaryen from "binaryen";

/** A panic's location is four words: the address and length of a file's name, a line and a column. */
const LOCATION_BYTES = 16;

/** Rust parses floats with a table of 128-bit powers of five, which serves `f64` too. */
const POWERS = { first: -342, last: 308, bytes: 16, start: Buffer.from("5ad63b92d653f4ee3f3ba10629aa3f11", "hex") };

/** Outside these exponents, Rust knows without the table that an `f32` is zero or infinite. */
const F32_POWERS = { first: -65, last: 38 };

/** Changes `bytes`, which must have a name section. Its panics must then be made to trap. */
export function zeroUnreadConstants(bytes) {
  const module = binaryen.readBinary(bytes);
  const { offset, data } = module.getDataSegmentInfo(module.getDataSegment(".rodata"));
  const inFile = bytes.indexOf(Buffer.from(data));
  const constants = bytes.subarray(inFile, inFile + data.byteLength);
  zeroLocations(constants, offset);
  if (!functionNames(module).some((name) => /dec2flt.*f64|f64.*FromStr/.test(name))) {
    zeroPowersOfDoubles(constants);
  }
}

export function functionNames(module) {
  const nameAt = (_, index) => binaryen.Function.getName(module.getFunctionByIndex(index));
  return Array.from({ length: module.getNumFunctions() }, nameAt);
}

/** `address` is where `constants` lie in the module's memory. */
function zeroLocations(constants, address) {
  const fileNames = [];
  for (let at = 0; at + LOCATION_BYTES <= constants.length; at += 4) {
    const start = constants.readUInt32LE(at) - address;
    const end = start + constants.readUInt32LE(at + 4);
    if (start >= 0 && end > start && constants.toString("latin1", end - 3, end + 1) === ".rs\0") {
      constants.fill(0, at, at + LOCATION_BYTES);
      fileNames.push(constants.subarray(start, end));
    }
  }
  fileNames.forEach((name) => name.fill(0));
}

function zeroPowersOfDoubles(constants) {
  const table = constants.indexOf(POWERS.start);
  const rowOf = (exponent) => table + (exponent - POWERS.first) * POWERS.bytes;
  if (table >= 0) {
    constants.fill(0, table, rowOf(F32_POWERS.first));
    constants.fill(0, rowOf(F32_POWERS.last + 1), rowOf(POWERS.last + 1));
  }
}
