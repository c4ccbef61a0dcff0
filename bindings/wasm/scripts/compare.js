// Compares the package with a native program that speaks the batch protocol, on requests from standard input.
//
//   node scripts/compare.js same  "chamfer batch" <requests.jsonl    the verdicts, logs and code
//   node scripts/compare.js speed "PEER"          <requests.jsonl    the processor time to write ESSL

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Compiler } from "chamfer";
import { Compiler as FullCompiler } from "chamfer/full";

/** Node is still optimising the WebAssembly in the first ten. */
const ROUNDS = 25;

const [mode, command] = process.argv.slice(2);
assert.ok(["same", "speed"].includes(mode) && command, "usage: compare.js same|speed COMMAND <requests.jsonl");
const parseLines = (text) => text.split("\n").filter(Boolean).map((line) => JSON.parse(line));
const cases = parseLines(readFileSync(0, "utf8"));

const requestsFor = (output, link) =>
  cases.map(({ spec, shaders, extensions = [], resources }) => ({ spec, shaders, extensions, resources, output, link }));

function native(requests) {
  const input = requests.map((request) => `${JSON.stringify(request)}\n`).join("");
  const timed = `TIMEFORMAT='%U %S'; time ${command}`;
  const { status, stdout, stderr } = spawnSync("bash", ["-c", timed], { input, encoding: "utf8", maxBuffer: Infinity });
  assert.equal(status, 0, stderr);
  const [user, system] = stderr.trim().split(/\s/).slice(-2).map(Number);
  return { replies: parseLines(stdout), milliseconds: (user + system) * 1000 };
}

function ours(compiler, requests) {
  const start = process.cpuUsage();
  const replies = requests.map(({ shaders, link, ...options }) => {
    compiler.configure({ ...options, baseline: "minimum" });
    return link ? compiler.translate(shaders) : { shaders: shaders.map((shader) => compiler.translate(shader)) };
  });
  const { user, system } = process.cpuUsage(start);
  return { replies, milliseconds: (user + system) / 1000 };
}

function essence({ shaders }) {
  const base64 = (spirv) => (spirv instanceof Uint32Array ? Buffer.from(spirv.buffer).toString("base64") : spirv);
  return shaders.map(({ ok, log, code, spirv }) => ({ ok, log, code, spirv: base64(spirv) }));
}

function compareResults() {
  for (const output of ["essl", "essl300", "glsl", "spirv"]) {
    for (const link of [false, true]) {
      const requests = requestsFor(output, link);
      const { replies } = ours(output === "spirv" ? new FullCompiler() : new Compiler(), requests);
      native(requests).replies.forEach((expected, index) => {
        assert.deepEqual(essence(replies[index]), essence(expected), `case ${cases[index].id}, to ${output}`);
        assert.deepEqual(replies[index].uniforms, link ? (expected.link?.uniforms ?? []) : undefined);
      });
      console.log(`${output}, ${link ? "linked" : "alone"}: all ${replies.length} cases are the same`);
    }
  }
}

function compareSpeed() {
  const requests = requestsFor("essl", false);
  const compilers = { chamfer: new Compiler(), "chamfer/full": new FullCompiler() };
  const times = { native: [], chamfer: [], "chamfer/full": [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, list] of Object.entries(times)) {
      list.push((name === "native" ? native(requests) : ours(compilers[name], requests)).milliseconds);
    }
  }
  const figure = (time) => `${time.toFixed(0)} ms (${(Math.min(...times.native) / time).toFixed(2)}x)`;
  for (const [name, list] of Object.entries(times)) {
    console.log(`${name}: best round ${figure(Math.min(...list))}, first round ${figure(list[0])}`);
  }
}

(mode === "same" ? compareResults : compareSpeed)();
