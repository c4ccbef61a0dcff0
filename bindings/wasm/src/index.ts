// `chamfer`: checks, translates, links, reflects and lints.

import * as native from "#full";
import { BaseCompiler, joined, lender } from "./base.js";
import type { Diagnostic, Options, Program, Reflected, Reflection, Report, Shader, Translation } from "./types.js";

export { OUTPUTS, SPECS, STAGES } from "./generated/words.js";
export type * from "./types.js";

/** Checks, translates, links, reflects and lints shaders with one set of options. Keep it: it reuses its memory. */
export class Compiler extends BaseCompiler<Options, native.Handle> {
  constructor(options: Options = {}) {
    super(native, options);
  }

  /** Checks a shader, and if it is valid, translates it to the `output`. */
  override translate(shader: Shader): Translation;
  /** Links shaders, and if they link, translates them so that they agree on names, version and locations. */
  override translate(shaders: readonly Shader[]): Program<Translation>;
  override translate(input: Shader | readonly Shader[]): Translation | Program<Translation> {
    if (!isList(input)) {
      return super.translate(input);
    }
    return this.withShaders(input, (handle, reports) => {
      const program = linked(handle, reports, true);
      const shaders = reports.map((report, position) => ({ ...report, ...this.outputOf(handle, position) }));
      return { ...program, shaders };
    });
  }

  /** Checks shaders, in any order, and whether they make one program, as `linkProgram` does. */
  link(shaders: readonly Shader[]): Program {
    if (!isList(shaders)) {
      throw new TypeError("`link` takes an array of shaders");
    }
    return this.withShaders(shaders, (handle, reports) => linked(handle, reports, false));
  }

  /**
   * Checks a shader, and lists what it declares.
   *
   * @throws If its structures unfold to more variables than the limit `reflected_variables`.
   */
  reflect(shader: Shader): Reflected {
    return this.withShaders([shader], (handle, reports) => {
      return { ...joined(reports), reflection: JSON.parse(handle.reflect()) as Reflection };
    });
  }

  /** All that an author should be told of a shader or a program: its own diagnostics, and the linter's findings. */
  lint(input: Shader | readonly Shader[]): Diagnostic[] {
    const report = this.withShaders([input].flat(), (handle) => JSON.parse(handle.lint(isList(input))) as Report);
    return report.diagnostics;
  }

  protected override outputOf(handle: native.Handle, position: number): Pick<Translation, "code" | "spirv"> {
    const spirv = handle.words(position);
    return spirv ? { spirv } : super.outputOf(handle, position);
  }
}

const lend = lender(() => new Compiler());

/** The browser's verdict on one shader. */
export function check(shader: Shader, options: Options = {}): Report {
  return lend(options, (compiler) => compiler.check(shader));
}

/** Checks a shader, and if it is valid, translates it to the `output`. */
export function translate(shader: Shader, options?: Options): Translation;
/** Links shaders, and if they link, translates them so that they agree on names, version and locations. */
export function translate(shaders: readonly Shader[], options?: Options): Program<Translation>;
export function translate(input: Shader | readonly Shader[], options: Options = {}): Translation {
  // The branches look alike, but each takes its own overload.
  return lend(options, (compiler) => (isList(input) ? compiler.translate(input) : compiler.translate(input)));
}

/** Checks shaders, in any order, and whether they make one program, as `linkProgram` does. */
export function link(shaders: readonly Shader[], options: Options = {}): Program {
  return lend(options, (compiler) => compiler.link(shaders));
}

/** Checks a shader, and lists what it declares. */
export function reflect(shader: Shader, options: Options = {}): Reflected {
  return lend(options, (compiler) => compiler.reflect(shader));
}

/** All that an author should be told of a shader or a program: its own diagnostics, and the linter's findings. */
export function lint(input: Shader | readonly Shader[], options: Options = {}): Diagnostic[] {
  return lend(options, (compiler) => compiler.lint(input));
}

function isList(input: Shader | readonly Shader[]): input is readonly Shader[] {
  return Array.isArray(input);
}

/** What `Handle.link` gives. */
interface Linked {
  report: Report;
  program: Omit<Program, "diagnostics" | "shaders" | "varyings">;
  varyings: Program["varyings"];
  translated: Report | null;
}

function linked(handle: native.Handle, shaders: Report[], translates: boolean): Program {
  const { report, program, varyings, translated } = JSON.parse(handle.link(translates)) as Linked;
  // That a shader did not compile is all that a link would add.
  const ofLink = shaders.every((shader) => shader.ok) ? [report, translated ?? []].flat() : [];
  return { ...program, ...joined([...shaders, ...ofLink]), shaders, varyings };
}
