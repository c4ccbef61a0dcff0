// What the visitor works on, and its form in a link.

import { type Output, OUTPUTS, type Shader, type Spec, SPECS, STAGES } from "chamfer/full";

export interface Sketch {
  spec: Spec;
  output: Output;
  keepsNames: boolean;
  shaders: Shader[];
}

/** A short link can unpack to a thousand times its size. */
const MOST_BYTES = 4 << 20;

/** Text for the fragment of a URL, which no server ever sees. */
export async function pack(sketch: Sketch): Promise<string> {
  const packed = new Blob([JSON.stringify(sketch)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Throws unless `pack` could have made the text. */
export async function unpack(text: string): Promise<Sketch> {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded());
  const { spec, output, keepsNames, shaders } = (await new Response(unpacked).json()) as Sketch;
  const stages = new Set(shaders.map((shader) => shader.stage));
  const isShader = ({ stage, source }: Shader) => STAGES.includes(stage) && typeof source === "string";
  const hasShaders = shaders.length > 0 && shaders.length === stages.size && shaders.every(isShader);
  if (!SPECS.includes(spec) || !OUTPUTS.includes(output) || typeof keepsNames !== "boolean" || !hasShaders) {
    throw new Error("this is no sketch");
  }
  return { spec, output, keepsNames, shaders: shaders.map(({ stage, source }) => ({ stage, source })) };
}

function bounded(): TransformStream<Uint8Array, Uint8Array> {
  let total = 0;
  return new TransformStream({
    transform(chunk, controller) {
      total += chunk.length;
      if (total > MOST_BYTES) {
        throw new Error("this sketch is too large");
      }
      controller.enqueue(chunk);
    },
  });
}
