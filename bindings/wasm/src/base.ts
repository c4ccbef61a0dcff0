// What the compilers of both modules have.

import type { Handle, Settings } from "./generated/small.js";
import { fill, Finder, isRecord } from "./settings.js";
import type { Options, Report, Shader, Translation } from "./types.js";

/** The exports of a module that has been started. */
export interface Native<OwnHandle extends Handle> {
  Handle: new (settings: Settings) => OwnHandle;
  Settings: new () => Settings;
}

/** Several times faster than the way that wasm-bindgen passes a string. */
const encoder = new TextEncoder();

/** Checks and translates single shaders. */
export class BaseCompiler<OwnOptions extends Options, OwnHandle extends Handle> {
  readonly #native: Native<OwnHandle>;
  #handle: OwnHandle | undefined;
  #finder: Finder | undefined;
  #isBusy = false;

  protected constructor(native: Native<OwnHandle>, options: OwnOptions) {
    this.#native = native;
    this.#handle = new native.Handle(fill(new native.Settings(), options));
    this.#finder = options.include && new Finder(options.include);
  }

  /** Replaces all options, and keeps the memory. */
  configure(options: OwnOptions): void {
    this.#idleHandle().configure(fill(new this.#native.Settings(), options));
    this.#finder = options.include && new Finder(options.include);
  }

  /** The browser's verdict on one shader. */
  check(shader: Shader): Report {
    return this.withShaders([shader], (_, reports) => joined(reports));
  }

  /** Checks a shader, and if it is valid, translates it to the `output`. */
  translate(shader: Shader): Translation {
    return this.withShaders([shader], (handle, reports) => {
      const checked = joined(reports);
      if (!checked.ok) {
        return checked;
      }
      return { ...joined([checked, JSON.parse(handle.translate()) as Report]), ...this.outputOf(handle, 0) };
    });
  }

  /** Gives its memory back now, and not when it is collected as garbage. It cannot be used afterwards. */
  free(): void {
    if (this.#handle) {
      this.#idleHandle().free();
      this.#handle = undefined;
    }
  }

  /** Checks the shaders, and lets `ask` query them while the handle holds them. */
  protected withShaders<T>(shaders: readonly Shader[], ask: (handle: OwnHandle, reports: Report[]) => T): T {
    const handle = this.#idleHandle();
    this.#isBusy = true;
    try {
      const reports = shaders.map((shader) => this.#add(handle, shader));
      return ask(handle, reports);
    } finally {
      this.#isBusy = false;
      handle.clear();
    }
  }

  /** What the shader at `position` was translated to, if it was. */
  protected outputOf(handle: OwnHandle, position: number): Pick<Translation, "code" | "spirv"> {
    const code = handle.text(position) as string | undefined;
    return code === undefined ? {} : { code };
  }

  #add(handle: OwnHandle, shader: unknown): Report {
    const { stage, source, name = "" } = isRecord(shader) ? shader : {};
    if (typeof stage !== "string" || typeof source !== "string" || typeof name !== "string") {
      throw new TypeError("a shader is an object with the strings `stage` and `source`, and perhaps `name`");
    }
    const report = handle.add(stage, name, encoder.encode(source), this.#finder);
    if (report === undefined) {
      throw new TypeError(`unknown stage \`${stage}\``);
    }
    return JSON.parse(report) as Report;
  }

  #idleHandle(): OwnHandle {
    if (!this.#handle) {
      throw new Error("this compiler has been freed");
    }
    if (this.#isBusy) {
      throw new Error("a compiler cannot be used inside its own `include`");
    }
    return this.#handle;
  }
}

export function joined(reports: Report[]): Report {
  return {
    ok: reports.every((report) => report.ok),
    log: reports.map((report) => report.log).join(""),
    diagnostics: reports.flatMap((report) => report.diagnostics),
  };
}

/** Keeps one compiler warm, for the functions that need none of the caller's. One inside an `include` gets another. */
export function lender<Compiler extends { configure(options: Options): void }>(create: () => Compiler) {
  let spare: Compiler | undefined;
  return <T>(options: Options, job: (compiler: Compiler) => T): T => {
    const compiler = spare ?? create();
    spare = undefined;
    try {
      compiler.configure(options);
      return job(compiler);
    } finally {
      spare = compiler;
    }
  };
}
