// What to bind for the outputs that are not GLSL, as the library's JSON spells it. A `type` is a GL enum.

import type { Stage } from "./generated/words.js";

/** The numbers that the caller wants. They outrank the shader's own `layout` qualifiers. */
export interface VulkanChoices {
  /** The set of the descriptors that `slots` does not name. */
  set?: number;
  /** By the name of a descriptor. */
  slots?: Record<string, { set: number; binding: number }>;
  /** By the name of an input, an output or a block of them. */
  locations?: Record<string, number>;
  /** The id of the specialization constant of the option `flip_y_by_constant`. */
  flip_constant_id?: number;
  /** The name of the entry point, if it is not to be `main`. */
  entry_point?: string;
  /** The version of SPIR-V 1, from 0 to 6, if it is not to be that of `target_env`. */
  spirv_minor?: number;
}

/** All that a Vulkan pipeline needs to know about the SPIR-V of a shader or a program. */
export interface VulkanLayout {
  /** By set, and then by binding. */
  descriptors: Descriptor[];
  inputs: StageVariable[];
  varyings: StageVariable[];
  outputs: StageVariable[];
  push_constants: PushConstants[];
  /** The specialization constants, by id. */
  constants: SpecializationConstant[];
  local_size: [number, number, number] | null;
  /** For each axis of that size, the id of the specialization constant that can take its place. */
  local_size_ids: (number | null)[];
}

/** One `VkPushConstantRange`. The offsets of its members count from 0. */
export interface PushConstants {
  name: string;
  stages: Stage[];
  offset: number;
  size: number;
  members: Member[];
}

export interface SpecializationConstant {
  name: string;
  id: number;
  type: number;
  /** The bits of its default, which are exact up to 2 ** 53. */
  default_bits: number;
  stages: Stage[];
}

export interface Descriptor {
  name: string;
  set: number;
  binding: number;
  /** Its `VkDescriptorType`, such as `uniform_buffer` or `combined_image_sampler`. */
  kind: string;
  /** Its number of array elements, or 0 if the pipeline layout sizes it. */
  count: number;
  stages: Stage[];
  /** The `layout(binding)` of the source. */
  gl_binding: number | null;
  type: number | null;
  format: string | null;
  attachment_index: number | null;
  /** The bytes that a buffer must have. */
  size: number | null;
  members: Member[];
}

export interface StageVariable {
  name: string;
  stage: Stage;
  type: number | null;
  location: number;
  /** How many it takes. */
  locations: number;
  component: number;
  index: number;
}

/** A scalar, a vector or a matrix in a buffer, or an array of such. Offsets and strides are in bytes. */
export interface Member {
  name: string;
  type: number;
  /** The number of its elements, or 0 if the buffer sizes it. */
  size: number;
  offset: number;
  array_stride: number;
  matrix_stride: number;
  row_major: boolean;
  half: boolean;
  top_level_array_size: number;
  top_level_array_stride: number;
}

/** One thing that the caller of translated text supplies or receives. */
export type Binding = LocatedBinding | BufferBinding | HandleBinding | WorkgroupBinding;

export interface LocatedBinding {
  kind: "attribute" | "output";
  name: string;
  type: number;
  location: number;
  index: number;
}

export interface BufferBinding {
  kind: "uniform_buffer" | "storage_buffer";
  /** The loose uniforms are in `gl_DefaultUniformBlock`. */
  name: string;
  group: number;
  binding: number;
  /** In bytes. */
  size: number;
  members: Member[];
  read_only: boolean;
}

export interface HandleBinding {
  /** A sampler of the source is a texture and a sampler of one name. */
  kind: "texture" | "sampler" | "image";
  name: string;
  group: number;
  binding: number;
  type: number;
  format: string | null;
  read_only: boolean;
  write_only: boolean;
  /** The other textures that are sampled with this sampler, where the language has too few for each to have its own. */
  shared_with?: string[];
}

export interface WorkgroupBinding {
  kind: "workgroup";
  size: [number, number, number];
}
