// The preview feeds the first attribute a square from -1 to 1.
attribute vec2 position;

uniform vec2 resolution;

varying vec2 point;

void main() {
    point = position * vec2(resolution.x / resolution.y, 1.0);
    gl_Position = vec4(position, 0.0, 1.0);
}
