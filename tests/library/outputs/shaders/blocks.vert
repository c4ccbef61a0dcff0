#version 300 es
struct Joint { mat2x3 turn[2]; vec3 at; bool pinned; };
layout(std140, row_major) uniform Skeleton { Joint joints[2]; mat3x2 skew; layout(column_major) mat4 view; } skeleton;
layout(std140) uniform Unused { Joint spare[2]; float rest; } unused[2];
uniform mediump ivec2 pick;
uniform lowp vec3 tint;
uniform highp sampler2DArray layers;
layout(location = 1) in vec4 position;
invariant centroid out vec3 shade;
flat out uvec3 words;

Joint moved(Joint joints[2]) { return joints[pick.x]; }

void main() {
    vec4 v = -position;
    vec2 pair[2];
    int turn = pick.y;
    v.x = pair[turn++].y = -v.w;
    v.wzy[turn] = atan(v.x, v.y) + float(abs(pick).x);
    do { v.xy += atan(v.zw, v.xy); } while (v.x < 4.0 && !any(isnan(v)));
    shade = moved(skeleton.joints).turn[1] * skeleton.skew * v.xyz + skeleton.joints[turn].turn[0][1] * tint;
    shade += mat3(mat2(v + 1.0)) * vec3(texelFetchOffset(layers, ivec3(pick, 0), 0, ivec2(1)));
    words = uvec3(packUnorm2x16(tint.xy), packSnorm2x16(v.xy), packHalf2x16(v.zw));
    gl_Position = skeleton.view * vec4(unpackUnorm2x16(words.x) + unpackSnorm2x16(words.y), unpackHalf2x16(words.z));
}
