// A tinted sprite, for WebGL 1.

uniform mat3 uTransform;

attribute vec2 aPosition;
attribute vec2 aUv;

varying vec2 vUv;

void main() {
    vUv = aUv;
    gl_Position = vec4((uTransform * vec3(aPosition, 1.0)).xy, 0.0, 1.0);
}
