#version 310 es
struct Inner { bvec2 flags; mat2x3 turn; };
struct Outer { Inner inner[2]; int count; };
const Outer ORIGIN = Outer(Inner[2](Inner(bvec2(true), mat2x3(1.0)), Inner(bvec2(false), mat2x3(0.0))), 3);
const float WEIGHTS[2][3] = float[2][3](float[3](1.0, 2.0, 3.0), float[3](0.0, 0.0, 0.0));
in vec4 position;
in mediump mat3 basis;
in ivec2 pair;
in uvec3 bits;
out vec4 result;
invariant gl_Position;

void swap(inout vec2 a, out float b, const in Outer whole) { b = a.x; a = a.yx + float(whole.count); }
float[3] row(int which) { return WEIGHTS[which]; }

void main() {
    vec4 v = position;
    v.zx = v.xy;
    v.wzyx += position;
    v.zyx[pair.x] = v.yx[1]++;
    v.wzy.xz = -v.xy;
    Outer copy = ORIGIN;
    copy.inner[pair.y].turn[pair.x][pair.y] -= 1.0;
    swap(v.yw, copy.inner[0].turn[1].z, copy);
    mat3 m = -basis / 2.0 + 1.0 - matrixCompMult(basis, basis) * basis;
    m++;
    m *= 3.0 / m;
    mat4 wide = mat4(m) + mat4(v.x) + mat4(mat2(v));
    mat2x3 cut = mat2x3(wide) + mat2x3(pair, bits, true) + mat2x3(v.x, v.yz, v);
    uvec3 mixed = (bits << pair.x >> uvec3(1u)) % 7u ^ ~bits | 3u & bits / bits;
    ivec2 signed = -pair % 3 >> bits.xy;
    bool same = copy == ORIGIN || m != basis || (pair == signed ^^ bool(v));
    result = vec4(cut) * wide + vec4(same, mixed) + vec4(bvec4(v)) + row(pair.x)[pair.y] + (same ? copy : ORIGIN).inner[pair.x].turn[1].xyzz;
    result.x += float(row(signed.x++).length()) + float(m) + (basis * m)[pair.x][pair.y] + vec3(1.0, 2.0, 4.0)[pair.y];
    gl_Position = wide * v + float(gl_InstanceID + gl_VertexID);
    gl_PointSize = 1.0;
}
