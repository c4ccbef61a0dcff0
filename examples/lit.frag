#version 300 es
// Blinn-Phong shading from a few point lights, with fog on request.

precision highp float;

#include "lib/scene.glsl"
#include "lib/lighting.glsl"

uniform sampler2D uAlbedo;
uniform float uShininess;

in vec3 vPosition;
in vec3 vNormal;
in vec2 vUv;

out vec4 fragColor;

void main() {
    vec4 albedo = texture(uAlbedo, vUv);
    Surface surface = Surface(vPosition, normalize(vNormal), albedo.rgb, uShininess);
    vec3 toEye = normalize(scene.eye - vPosition);

    vec3 color = scene.ambient * surface.albedo;
    for (int i = 0; i < min(scene.lightCount, MAX_LIGHTS); i++) {
        color += shade(surface, scene.lights[i], toEye);
    }
#ifdef FOG
    color = mix(scene.ambient, color, exp2(-scene.fogDensity * distance(scene.eye, vPosition)));
#endif
    fragColor = vec4(color, albedo.a);
}
