#version 320 es
#extension GL_EXT_blend_func_extended : require
#extension GL_EXT_conservative_depth : require
#extension GL_EXT_clip_cull_distance : require
#extension GL_EXT_fragment_shading_rate : require
#extension GL_NV_shader_noperspective_interpolation : require
precision highp float;
sample in vec4 exact;
noperspective centroid in vec2 screen[2];
in Extra { flat ivec2 id; vec3 normal; } extra;
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 factor;
layout(depth_greater) out float gl_FragDepth;

void main() {
    precise vec2 at = gl_SamplePosition * screen[1] + interpolateAtOffset(screen[extra.id.x], vec2(0.25));
    color = interpolateAtSample(exact, gl_SampleID) + vec4(at, extra.normal.x, gl_NumSamples);
    factor = vec4(gl_PrimitiveID + gl_Layer + gl_ShadingRateEXT, gl_HelperInvocation, gl_ClipDistance[1], gl_CullDistance[0]);
    gl_SampleMask[0] = gl_SampleMaskIn[0] & 5;
    gl_FragDepth = gl_FragCoord.z + 0.125;
    if (color.x > 1.0) discard;
}
