// Draws one program with WebGL: a square of small triangles, and the inputs that the uniforms' names ask for.

import type { ActiveVariable, Program, Translation } from "chamfer/full";

export type Context = WebGLRenderingContext | WebGL2RenderingContext;

/** Each has four components, of which a uniform takes as many as it has. */
export type Inputs = Record<"time" | "resolution" | "mouse", number[]>;

/** Enough for a vertex shader to bend the square into a smooth surface. */
const CELLS = 96;
const CORNERS = [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1];
const VERTICES = (CELLS * CELLS * CORNERS.length) / 2;
const CHECKS = 8;

/** The components of `float`, `vec2`, `vec3` and `vec4`, by their GL enums. */
const COMPONENTS: Record<number, number> = { 0x1406: 1, 0x8b50: 2, 0x8b51: 3, 0x8b52: 4 };

/** Sets up what every program shares. */
export function prepare(gl: Context): void {
  gl.getSupportedExtensions()?.forEach((name) => void gl.getExtension(name));
  gl.enable(gl.DEPTH_TEST);

  const coordinates = Float32Array.from({ length: VERTICES * 2 }, (_, index) => {
    const cell = Math.floor(index / CORNERS.length);
    const start = index % 2 ? Math.floor(cell / CELLS) : cell % CELLS;
    return ((start + (CORNERS[index % CORNERS.length] ?? 0)) / CELLS) * 2 - 1;
  });
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, coordinates, gl.STATIC_DRAW);

  const isLight = (texel: number) => (texel + Math.floor(texel / CHECKS)) % 2;
  const texels = Uint8Array.from({ length: CHECKS * CHECKS }, (_, texel) => (isLight(texel) ? 230 : 70));
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.LUMINANCE, CHECKS, CHECKS, 0, gl.LUMINANCE, gl.UNSIGNED_BYTE, texels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.generateMipmap(gl.TEXTURE_2D);
}

export class Scene {
  readonly #gl: Context;
  readonly #program: WebGLProgram;
  readonly #feeds: ((inputs: Inputs) => void)[] = [];
  readonly #buffers: WebGLBuffer[] = [];
  readonly #position: number;

  /** The translation must keep names. Throws the browser's log if it refuses the code. */
  constructor(gl: Context, translated: Program<Translation>, [vertex, fragment]: [string, string]) {
    this.#gl = gl;
    this.#program = linkProgram(gl, vertex, fragment);
    this.#position = gl.getAttribLocation(this.#program, translated.attributes[0]?.name ?? "");
    translated.uniforms.forEach((uniform) => this.#feedUniform(uniform));
    if ("uniformBlockBinding" in gl) {
      translated.blocks.forEach((block, binding) => this.#feedBlock(gl, block, binding));
    }
  }

  draw(inputs: Inputs): void {
    const gl = this.#gl;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.useProgram(this.#program);
    this.#feeds.forEach((feed) => feed(inputs));
    if (this.#position >= 0) {
      gl.enableVertexAttribArray(this.#position);
      gl.vertexAttribPointer(this.#position, 2, gl.FLOAT, false, 0, 0);
    }
    gl.drawArrays(gl.TRIANGLES, 0, VERTICES);
  }

  free(): void {
    if (this.#position >= 0) {
      this.#gl.disableVertexAttribArray(this.#position);
    }
    this.#buffers.forEach((buffer) => this.#gl.deleteBuffer(buffer));
    this.#gl.deleteProgram(this.#program);
  }

  #feedUniform(uniform: ActiveVariable): void {
    const [gl, read] = [this.#gl, reader(uniform)];
    const location = gl.getUniformLocation(this.#program, uniform.name);
    const setters = ["uniform1fv", "uniform2fv", "uniform3fv", "uniform4fv"] as const;
    const setter = setters[(COMPONENTS[uniform.type] ?? 0) - 1];
    if (read && setter) {
      this.#feeds.push((inputs) => gl[setter](location, read(inputs)));
    }
  }

  /** The buffer is filled by our own offsets, so the picture also shows that they are the browser's. */
  #feedBlock(gl: WebGL2RenderingContext, block: Program["blocks"][number], binding: number): void {
    const index = gl.getUniformBlockIndex(this.#program, block.name);
    if (index === gl.INVALID_INDEX) {
      return;
    }
    const [buffer, floats] = [gl.createBuffer(), new Float32Array(block.size / Float32Array.BYTES_PER_ELEMENT)];
    const members = block.members.map((member) => ({ read: reader(member), offset: member.offset ?? 0 }));
    gl.uniformBlockBinding(this.#program, index, binding);
    this.#buffers.push(buffer);
    this.#feeds.push((inputs) => {
      members.forEach(({ read, offset }) => floats.set(read?.(inputs) ?? [], offset / floats.BYTES_PER_ELEMENT));
      gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, buffer);
      gl.bufferData(gl.UNIFORM_BUFFER, floats, gl.DYNAMIC_DRAW);
    });
  }
}

/** `time`, `u_time`, `uTime` and `iTime` all get the time. */
function reader({ name, type }: ActiveVariable): ((inputs: Inputs) => number[]) | undefined {
  const input = /(?:^|\.)(?:u_?|i)?(time|resolution|mouse)$/i.exec(name)?.[1]?.toLowerCase() as keyof Inputs | undefined;
  const components = COMPONENTS[type];
  return input && components ? (inputs) => inputs[input].slice(0, components) : undefined;
}

function linkProgram(gl: Context, vertex: string, fragment: string): WebGLProgram {
  const program = gl.createProgram();
  const sources = [[gl.VERTEX_SHADER, vertex] as const, [gl.FRAGMENT_SHADER, fragment] as const];
  const logs = sources.map(([kind, source]) => {
    const shader = gl.createShader(kind);
    if (!shader) {
      return "";
    }
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    // It lives for as long as the program does.
    gl.deleteShader(shader);
    return gl.getShaderInfoLog(shader);
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    const log = logs.join("") || gl.getProgramInfoLog(program);
    gl.deleteProgram(program);
    throw new Error(`This browser cannot draw it. ${log ?? ""}`);
  }
  return program;
}
