#version 310 es
#extension GL_OES_shader_image_atomic : require
layout(local_size_x = 4) in;
layout(r32f, binding = 0) uniform highp image2D heights[2];
layout(rgba8, binding = 2) readonly uniform lowp image2D colors;

vec4 peek(readonly highp image2D image) { return imageLoad(image, ivec2(gl_LocalInvocationID.xy)); }

void main() {
    float old = imageAtomicExchange(heights[0], ivec2(0), peek(colors).x + peek(heights[1]).x);
    imageStore(heights[1], ivec2(1), vec4(old));
}
