#version 300 es
precision mediump float;

uniform sampler2D image;
uniform vec4 tint;
in vec2 position;
out vec4 color;

void main() {
    color = texture(image, position) * tint;
}
