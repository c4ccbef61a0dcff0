#version 300 es

// Lifts a flat grid by a height map, and hands its slope on to the fragment shader.

layout(std140) uniform Camera {
    mat4 viewProjection;
    vec3 eye;
};

uniform sampler2D heights;
uniform vec3 extent;

layout(location = 0) in vec2 cell;

out vec3 worldPosition;
out vec3 worldNormal;
out float eyeDistance;

float heightAt(vec2 place) {
    return textureLod(heights, place, 0.0).r * extent.y;
}

void main() {
    vec2 texel = 1.0 / vec2(textureSize(heights, 0));
    float rise = heightAt(cell + vec2(texel.x, 0.0)) - heightAt(cell - vec2(texel.x, 0.0));
    float climb = heightAt(cell + vec2(0.0, texel.y)) - heightAt(cell - vec2(0.0, texel.y));
    vec2 run = 2.0 * texel * extent.xz;

    worldNormal = vec3(-rise * run.y, run.x * run.y, -climb * run.x);
    worldPosition = vec3(cell.x * extent.x, heightAt(cell), cell.y * extent.z);
    eyeDistance = distance(eye, worldPosition);
    gl_Position = viewProjection * vec4(worldPosition, 1.0);
}
