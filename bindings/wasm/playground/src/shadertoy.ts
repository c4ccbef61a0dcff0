// Makes a whole shader of one that Shadertoy takes. The visitor's text is included, so that its positions stay its own.

import { check, type Include, type Shader } from "chamfer/full";
import engine from "../../../../src/project/engine/data/shadertoy.txt?raw";

/** The name of the text that stands around the visitor's. */
export const WRAPPER = "shadertoy";

const CHANNELS = [0, 1, 2, 3];

export interface Wrapped {
  shader: Shader;
  include: Include;
}

export function isToy({ stage, source }: Shader): boolean {
  const code = withoutComments(source);
  return stage === "fragment" && /\bmainImage\b/.test(code) && !/\bvoid\s+main\b|#\s*version\b/.test(code);
}

/** A channel is a cube map where that mends an error. */
export function wrapped(source: string): Wrapped {
  const include: Include = (_, includer) => (includer === WRAPPER ? source : undefined);
  const code = withoutComments(source);
  const errorsWith = (cubes: number[]) => {
    const { diagnostics } = check(wrapper(code, cubes), { include });
    return diagnostics.filter(({ severity }) => severity === "error").length;
  };

  let cubes: number[] = [];
  for (const channel of CHANNELS.filter((number) => code.includes(`iChannel${String(number)}`))) {
    const more = [...cubes, channel];
    cubes = errorsWith(more) < errorsWith(cubes) ? more : cubes;
  }
  return { shader: wrapper(code, cubes), include };
}

/** The prelude and the `main` that `chamfer check` gives such a shader. */
function wrapper(code: string, cubes: number[]): Shader {
  const [, prelude = "", main = ""] = engine.split(/^\[.*\]\r?$/m);
  const holds = (negation: string, name: string) =>
    negation ? !new RegExp(`\\buniform\\b[^;]*\\b${name}\\b`).test(code) : new RegExp(`\\b${name}\\b`).test(code);
  const declarations = prelude
    .replace(/^#default CHANNEL(\d)_TYPE .*/gm, (line, number: string) =>
      cubes.includes(Number(number)) ? line.replace("sampler2D", "samplerCube") : line,
    )
    .replace(/^#default /gm, "#define ")
    .replace(/^when (!?)(\w+): (.*)/gm, (_, negation: string, name: string, line: string) =>
      holds(negation, name) ? line : "",
    );
  return { stage: "fragment", name: WRAPPER, source: `#version 300 es\n${declarations}\n#include "image"\n${main}` };
}

export function withoutComments(source: string): string {
  return source.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, " ");
}
