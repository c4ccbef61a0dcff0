#version 320 es
precision mediump float;
struct Layer { sampler2D maps[3]; vec2 scale; lowp samplerCube sky; };
struct Bare { highp sampler2DShadow depth; };
struct Material { Bare shadow; Layer layers[2]; bool lit; };
uniform Material materials[4];
uniform sampler2D table[2][3];
uniform sampler2D single;
uniform int which;
in vec2 uv;
out vec4 color;

vec4 plain(sampler2D map) { return texture(map, uv); }
vec4 several(sampler2D maps[3]) { return plain(maps[which]) + plain(maps[2]); }
float shade(Bare bare) { return texture(bare.depth, vec3(uv, 0.5)); }
vec4 layered(Layer layer) { return several(layer.maps) * layer.scale.x + texture(layer.sky, uv.xyy); }
vec4 whole(Material material) { return material.lit ? layered(material.layers[1]) : vec4(shade(material.shadow)); }

void main() {
    int turn = 0;
    color = whole(materials[which + turn++]) + whole(materials[2]) + several(table[1]) + plain(single);
    color.x += float(table[turn++].length()) + materials[1].layers[which].scale.y;
}
