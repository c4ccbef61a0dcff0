#version 310 es
#extension GL_EXT_shader_framebuffer_fetch : require
#extension GL_KHR_blend_equation_advanced : require
layout(early_fragment_tests) in;
layout(location = 1) inout mediump vec3 colors[2];
layout(location = 3) inout highp uint id;

void main() {
    colors[1] += colors[0];
    id++;
}
