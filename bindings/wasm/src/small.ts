// `chamfer/small`: checks single shaders and translates them to text, in the smallest download.

import * as native from "#small";
import { BaseCompiler, lender } from "./base.js";
import type { Report, Shader, SmallOptions, Translation } from "./types.js";

export type * from "./types.js";

/** Checks and translates shaders with one set of options. Keep it: it reuses its memory. */
export class Compiler extends BaseCompiler<SmallOptions, native.Handle> {
  constructor(options: SmallOptions = {}) {
    super(native, options);
  }
}

const lend = lender(() => new Compiler());

/** The browser's verdict on one shader. */
export function check(shader: Shader, options: SmallOptions = {}): Report {
  return lend(options, (compiler) => compiler.check(shader));
}

/** Checks a shader, and if it is valid, translates it to the `output`. */
export function translate(shader: Shader, options: SmallOptions = {}): Translation {
  return lend(options, (compiler) => compiler.translate(shader));
}
