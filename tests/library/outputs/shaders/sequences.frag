#version 300 es
precision mediump float;
struct Layer { sampler2D map; vec2 scale; };
uniform sampler2D single;
uniform sampler2D several[2];
uniform Layer layer;
out vec4 color;

vec4 look(int before, inout float sum, sampler2D map, int after) { return texture(map, vec2(before, after)) + sum++; }
vec4 layered(Layer whole) { return texture((0, whole).map, (0, whole).scale); }
void touch(sampler2D map) { color += texelFetch((1.0, map), ivec2(0), 0); }

void main() {
    int turn = 0;
    float sums[3];
    color = texture((1, single), vec2(0.5)) + texture((turn++, (turn++, several[1])), vec2(turn));
    color += look(turn++, sums[turn++], (turn++, single), turn++) + layered((turn++, layer));
    color.xy += (turn++, layer).scale + vec2(textureSize((turn++, layer).map, 0));
    turn = (single, turn + 1);
    touch((turn++, single));
    (turn++, single);
}
