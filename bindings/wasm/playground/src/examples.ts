// The examples, whose text is in ../examples.

import type { Output, Spec, Stage } from "chamfer/full";
import type { Sketch } from "./sketch.js";

const FILES = import.meta.glob<string>("../examples/*", { query: "?raw", import: "default", eager: true });
const STAGE_OF: Record<string, Stage> = { vert: "vertex", frag: "fragment", comp: "compute" };

function example(spec: Spec, output: Output, ...names: string[]): Sketch {
  const shaders = names.map((name) => {
    const [stage, source] = [STAGE_OF[name.slice(-4)], FILES[`../examples/${name}`]];
    if (!stage || !source) {
      throw new Error(`there is no example ${name}`);
    }
    return { stage, source };
  });
  return { spec, output, keepsNames: false, shaders };
}

export const FIRST_EXAMPLE = example("webgl2", "glsl330", "screen.vert", "cube.frag");

export const EXAMPLES = new Map([
  ["Chamfered cube", FIRST_EXAMPLE],
  ["Torus", example("webgl2", "essl", "torus.vert", "torus.frag")],
  ["Ripples", example("webgl", "essl300", "flat.vert", "ripples.frag")],
  ["Mistakes to fix", example("webgl", "essl", "flat.vert", "mistakes.frag")],
  ["Compute", example("gles31", "spirv", "particles.comp")],
]);
