#version 300 es
// A textured mesh, lit per pixel by lit.frag.

#include "lib/scene.glsl"

uniform mat4 uModel;
uniform mat3 uNormalMatrix;

layout(location = 0) in vec3 aPosition;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec2 aUv;

out vec3 vPosition;
out vec3 vNormal;
out vec2 vUv;

void main() {
    vec4 world = uModel * vec4(aPosition, 1.0);
    vPosition = world.xyz;
    vNormal = uNormalMatrix * aNormal;
    vUv = aUv;
    gl_Position = scene.viewProjection * world;
}
