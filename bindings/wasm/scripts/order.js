// Puts functions that resemble each other side by side, since gzip only looks 32 kB back.

import binaryen from "binaryen";
import { functionNames } from "./constants.js";

const CODE_SECTION = 10;

/** A call of a function below this index is a byte shorter. */
const SHORT_INDICES = 128;

/** Functions are compared by the runs of this many bytes that they share. */
const RUN_BYTES = 6;

/** A function's pull on its likes fades over about this many bytes. */
const REACH = 8000;

/** Keeps a tiny function, which shares all of its few runs, from always coming first. */
const LEAST_RUNS = 20;

/** The module with its functions in that order, and the most called ones first. */
export function withLikeFunctionsTogether(module) {
  module.runPasses(["reorder-functions"]);
  const bytes = Buffer.from(module.emitBinary());
  const bodies = functionBodies(bytes);
  const imported = functionNames(module).length - bodies.length;
  const ranks = ranksByLikeness(bodies, SHORT_INDICES - imported);

  // Binaryen takes no order but that of the names.
  const names = ranks.map((rank, index) => [imported + index, String(rank).padStart(6, "0")]);
  const ordered = binaryen.readBinary(Buffer.concat([bytes, nameSection(names)]));
  ordered.setFeatures(module.getFeatures());
  ordered.runPasses(["reorder-functions-by-name"]);
  return ordered;
}

/** Each next function is the one most like those just before it. The first `leading` bodies stay in front. */
function ranksByLikeness(bodies, leading) {
  const functions = bodies.map((body) => ({ bytes: body.length, runs: runsOf(body), pull: 0, rank: 0 }));
  const holders = new Map();
  for (const holder of functions) {
    holder.runs.forEach((run) => holders.get(run)?.push(holder) ?? holders.set(run, [holder]));
  }
  const likeness = ({ pull, runs }) => pull / (runs.size + LEAST_RUNS);
  let rank = 0;
  for (const waiting of [functions.slice(0, leading), functions.slice(leading)]) {
    while (waiting.length > 0) {
      const next = waiting.reduce((best, other) => (likeness(other) > likeness(best) ? other : best));
      waiting.splice(waiting.indexOf(next), 1);
      next.rank = rank++;
      const fading = Math.exp(-next.bytes / REACH);
      functions.forEach((other) => (other.pull *= fading));
      for (const run of next.runs) {
        // A run that many functions have is within reach wherever they stand.
        holders.get(run).forEach((other, _, all) => (other.pull += 1 / all.length));
      }
    }
  }
  return functions.map(({ rank }) => rank);
}

function runsOf(body) {
  const runs = new Set();
  for (let end = RUN_BYTES; end <= body.length; end++) {
    runs.add(body.readUIntLE(end - RUN_BYTES, RUN_BYTES));
  }
  return runs;
}

function functionBodies(bytes) {
  let position = 8;
  const number = () => {
    const byte = bytes[position++];
    return byte < 128 ? byte : byte - 128 + 128 * number();
  };
  const sized = () => {
    const size = number();
    return bytes.subarray(position, (position += size));
  };
  while (number() !== CODE_SECTION) {
    sized();
  }
  number();
  return Array.from({ length: number() }, sized);
}

/** `names` are pairs of a function's index and its name. */
function nameSection(names) {
  const number = (value) => (value < 128 ? [value] : [128 + (value % 128), ...number(value >> 7)]);
  const sized = (bytes) => [...number(bytes.length), ...bytes];
  const entries = names.flatMap(([index, name]) => [...number(index), ...sized(Buffer.from(name))]);
  const ofFunctions = [1, ...sized([...number(names.length), ...entries])];
  return Buffer.from([0, ...sized([...sized(Buffer.from("name")), ...ofFunctions])]);
}
