#pragma once

#include "scene.glsl"

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 albedo;
    float shininess;
};

// Falls with the square of the distance, and reaches zero at the light's range.
float attenuation(float reach, float range) {
    float window = clamp(1.0 - reach / range, 0.0, 1.0);
    return window * window / (1.0 + reach * reach);
}

vec3 shade(Surface surface, Light light, vec3 toEye) {
    vec3 offset = light.position - surface.position;
    vec3 toLight = normalize(offset);
    float diffuse = max(dot(surface.normal, toLight), 0.0);
    float specular = pow(max(dot(surface.normal, normalize(toLight + toEye)), 0.0), surface.shininess);
    return (surface.albedo + specular) * diffuse * light.color * attenuation(length(offset), light.range);
}
