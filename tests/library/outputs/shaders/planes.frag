#version 300 es
#extension GL_ANGLE_shader_pixel_local_storage : require
layout(binding = 0, rgba8) uniform lowp pixelLocalANGLE tint;
layout(binding = 1, rgba8i) uniform lowp ipixelLocalANGLE steps;
layout(binding = 2, r32f) uniform highp pixelLocalANGLE depth;

void main() {
    pixelLocalStoreANGLE(tint, pixelLocalLoadANGLE(tint) * 0.5);
    pixelLocalStoreANGLE(steps, pixelLocalLoadANGLE(steps) + 100);
    pixelLocalStoreANGLE(depth, pixelLocalLoadANGLE(depth) + gl_FragCoord.z);
}
