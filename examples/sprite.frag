precision mediump float;

uniform sampler2D uImage;
uniform vec4 uTint;

varying vec2 vUv;

void main() {
    gl_FragColor = texture2D(uImage, vUv) * uTint;
}
