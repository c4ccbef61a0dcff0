#version 300 es
precision highp float;
precision highp int;

// Colours a terrain in bands by its height, with noise, a few lights and fog.

#define LIGHT_COUNT 3
#define OCTAVES 4
#define SATURATE(value) clamp(value, 0.0, 1.0)

struct Light {
    vec3 direction;
    vec3 color;
};

uniform Light lights[LIGHT_COUNT];
uniform vec3 fogColor;
uniform float fogDensity;
uniform float snowLine;

in vec3 worldPosition;
in vec3 worldNormal;
in float eyeDistance;

out vec4 color;

const vec3 BANDS[4] = vec3[](vec3(0.76, 0.7, 0.5), vec3(0.2, 0.45, 0.15), vec3(0.4, 0.37, 0.35), vec3(0.95));

float hash(ivec2 corner) {
    uvec2 bits = uvec2(corner) * uvec2(2654435761u, 2246822519u);
    uint mixed = (bits.x ^ bits.y ^ bits.x >> 15) * 3266489917u;
    return float(mixed >> 8) / 16777216.0;
}

float noise(vec2 place) {
    ivec2 corner = ivec2(floor(place));
    vec2 weight = smoothstep(0.0, 1.0, fract(place));
    float near = mix(hash(corner), hash(corner + ivec2(1, 0)), weight.x);
    float far = mix(hash(corner + ivec2(0, 1)), hash(corner + ivec2(1, 1)), weight.x);
    return mix(near, far, weight.y);
}

float roughness(vec2 place) {
    float sum = 0.0;
    float strength = 0.5;
    for (int octave = 0; octave < OCTAVES; octave++) {
        sum += strength * noise(place);
        place = mat2(1.6, 1.2, -1.2, 1.6) * place;
        strength *= 0.5;
    }
    return sum;
}

vec3 ground(vec3 normal) {
    float level = 3.0 * SATURATE(worldPosition.y / snowLine + 0.2 * (roughness(worldPosition.xz) - 0.5));
    int band = min(int(level), 2);
    vec3 albedo = mix(BANDS[band], BANDS[band + 1], level - float(band));
#ifdef SHOW_SLOPE
    return vec3(1.0 - normal.y);
#else
    return mix(BANDS[2], albedo, smoothstep(0.5, 0.8, normal.y));
#endif
}

void main() {
    vec3 normal = normalize(worldNormal);
    vec3 light = vec3(0.05);
    for (int index = 0; index < LIGHT_COUNT; index++) {
        light += lights[index].color * SATURATE(dot(normal, -lights[index].direction));
    }
    float clearness = exp(-fogDensity * eyeDistance);
    color = vec4(mix(fogColor, ground(normal) * light, clearness), 1.0);
}
