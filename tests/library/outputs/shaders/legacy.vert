#pragma STDGL invariant(all)
#pragma optimize(off)
#pragma debug(on)
struct Bone { mat3 turn; float weights[5]; };
struct Shift { vec2 by; };
attribute vec4 position;
attribute mat2 skew;
uniform Bone bones[3];
uniform struct { vec2 by; } first, second;
uniform int which;
uniform sampler2D heights;
varying vec3 uv;
varying vec2 unset[4];
float scale = 2.0;
Bone spare;

Shift pick(out float weights[5], out vec2) { if (which > 0) return Shift(skew[0]); }
void count() { scale++; }
float sin(int turns) { return float(turns); }

void main() {
    float weights[5];
    vec2 ignored;
    count(), count();
    for (int i = 0; i < 3; i++) {
        float scale = scale * bones[i].weights[which];
        uv += mat3(mat4(bones[which].turn)) * position.xyz * scale;
    }
    uv.xy += skew * first.by + second.by + pick(weights, ignored).by + spare.weights[4];
    gl_Position = texture2DLod(heights, uv.xy, sin(which)) + texture2DProj(heights, uv) + gl_DepthRange.far;
    gl_PointSize = 1e39;
}
