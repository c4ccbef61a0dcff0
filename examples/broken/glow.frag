#version 300 es
precision mediump float;

uniform sampler2D uImage;
uniform vec3 uColor;
in vec2 vUv;
out vec4 fragColor;

void main() {
    vec4 base = texture2D(uImage, vUv);
    float strength = 2;
    fragColor = base + vec4(uColour * strength, 0.0);
}
