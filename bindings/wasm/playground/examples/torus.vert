#version 300 es

// The preview's square is made of small triangles, so it can be bent.
in vec2 position;

uniform float time;
uniform vec2 resolution;

out vec3 normal;
out vec2 uv;
out float depth;
out vec3 place;

const float PI = 3.14159265;

mat2 turn(float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

vec3 tumble(vec3 at) {
    at.yz *= turn(0.9 + 0.3 * time);
    at.xz *= turn(0.4 + 0.2 * time);
    return at;
}

void main() {
    vec2 angle = position * PI;
    vec3 ring = vec3(cos(angle.x), sin(angle.x), 0.0);
    normal = tumble(ring * cos(angle.y) + vec3(0.0, 0.0, sin(angle.y)));
    place = tumble(ring) + 0.42 * normal;
    uv = position;
    depth = 4.0 - place.z;

    vec2 scale = 2.5 * vec2(resolution.y / resolution.x, 1.0);
    gl_Position = vec4(place.xy * scale, -place.z, depth);
}
