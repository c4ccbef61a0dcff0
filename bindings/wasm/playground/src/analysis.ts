// All that the page asks of the compiler about a sketch.

import { check, Compiler, STAGES } from "chamfer/full";
import type { Diagnostic, FullOptions, Program, Reflected, Shader, Spec, Translation } from "chamfer/full";
import { isToy, wrapped, WRAPPER } from "./shadertoy.js";
import type { Sketch } from "./sketch.js";
import { fittedVertexShader, versionLine } from "./templates.js";

export const compiler = new Compiler();

/** Sets the compiler up for a sketch, and gives its shaders as the compiler is to see them. */
export function prepare(sketch: Sketch): Shader[] {
  const { output, keepsNames, shaders } = sketch;
  const options: FullOptions = { spec: specOf(sketch), output, keep_names: keepsNames };
  // Ray tracing and mesh shaders need more than Vulkan 1.0.
  if (shaders.some(({ stage }) => STAGES.indexOf(stage) > STAGES.indexOf("compute"))) {
    options.target_env = "vulkan1.2";
  }
  const whole = shaders.map((shader) => {
    if (!isToy(shader)) {
      return shader;
    }
    const toy = wrapped(shader.source);
    options.include = toy.include;
    return toy.shader;
  });
  compiler.configure(options);
  return whole;
}

/** Vulkan GLSL has no `#version` of its own, so it shows in having fewer errors as such. */
export function specOf({ spec, shaders }: Sketch): Spec | undefined {
  if (spec !== "auto") {
    return spec;
  }
  const errorsWith = (spec?: Spec) => shaders.flatMap((shader) => check(shader, { spec }).diagnostics).filter(isError);
  const usual = errorsWith(undefined).length;
  const versions = shaders.map(({ source }) => versionLine(source));
  const forVulkan = versions.every((line) => /\b(4\d0|3[12]0)\b/.test(line)) ? errorsWith("vulkan").length : Infinity;
  if (forVulkan < usual) {
    return "vulkan";
  }
  // From 4.50 on, the package would otherwise choose by the output.
  return forVulkan > usual && versions.some((line) => /\b4[56]0\b/.test(line)) ? "gl" : undefined;
}

/** A fragment shader that is alone, or has only the page's own vertex shader, gets one that fits it. */
export function withFittedVertex(sketch: Sketch): Sketch {
  const [only, ...others] = sketch.shaders.filter(({ stage }) => stage !== "vertex");
  const hasOwnVertex = sketch.shaders.some(({ stage }) => stage === "vertex") && !sketch.fitsVertex;
  if (only?.stage !== "fragment" || others.length > 0 || hasOwnVertex) {
    return { ...sketch, fitsVertex: false };
  }
  const [fragment = only] = prepare({ ...sketch, shaders: [only] });
  try {
    const source = fittedVertexShader(fragment.source, compiler.reflect(fragment).reflection);
    return { ...sketch, fitsVertex: true, shaders: [{ stage: "vertex", source }, only] };
  } catch {
    // It is too large to list, and the link says so.
    return sketch;
  }
}

/** It throws for a shader that is too large to list. */
export function reflected(sketch: Sketch, shader: Shader): Reflected {
  const [whole = shader] = prepare({ ...sketch, shaders: [shader] });
  return compiler.reflect(whole);
}

export interface Analysis {
  program: Program<Translation>;
  diagnostics: Diagnostic[];
}

export function analyse(sketch: Sketch): Analysis {
  const shaders = prepare(sketch);
  const program = compiler.translate(shaders);
  // The linter repeats what the check and the link say, but not what only the output has to say.
  const linted = compiler.lint(shaders);
  const said = new Set(linted.map(identity));
  const all = [...linted, ...program.diagnostics.filter((diagnostic) => !said.has(identity(diagnostic)))];

  // What the page wrote is not the visitor's to mend, unless nothing else explains an error.
  const isOfPage = ({ location }: Diagnostic) =>
    location?.file === WRAPPER || (sketch.fitsVertex && location?.stage === "vertex");
  const own = all.filter((diagnostic) => !isOfPage(diagnostic));
  const shown = own.some(isError) ? own : [...own, ...all.filter(isOfPage).filter(isError)];
  return { program, diagnostics: shown.map(outsideWrapper) };
}

function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}

function identity({ location, message }: Diagnostic): string {
  return location ? `${location.stage}:${location.start}` : message;
}

/** No editor shows the wrapper, so there is no place in it to point at. */
function outsideWrapper(diagnostic: Diagnostic): Diagnostic {
  const { location, labels, fix } = diagnostic;
  return {
    ...diagnostic,
    location: location?.file === WRAPPER ? undefined : location,
    labels: labels.filter((label) => label.location.file !== WRAPPER),
    fix: fix?.location.file === WRAPPER ? undefined : fix,
  };
}
