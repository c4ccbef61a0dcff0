#version 300 es
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_terminate_invocation : require
precision mediump float;
uniform int count;
uniform uint mode;
in vec4 shade;
out vec4 color;

float calls;
bool counted() { calls += 1.0; return calls > 2.0; }
void nothing() {}

float everyPathReturns(float x) {
    if (x > 1.0) return 1.0; else return 2.0;
}

float endless(float x) {
    for (;;) { if (x > 4.0) return x; x += 1.0; }
}

float choose(int which) {
    float sum = 0.0;
    switch (which) {
    case -1:
    case 0: sum += 1.0;
    case 1: float late = 3.0; sum += late; break;
    default: late = 4.0; sum += late;
    case 2: if (counted()) break; return sum;
    case 3: switch (mode) { case 1u: return 5.0; default: discard; }
    case 4: break;
    }
    return sum;
}

void main() {
    color = shade;
    [[unroll]] for (int i = 0; i < count && !counted(); i++) {
        switch (i) { case 0: continue; case 1: break; default: color.x += choose(i); }
        if (color.y > 3.0) break;
    }
    do { if (counted()) continue; color.z += 1.0; } while (color.z < 3.0 || counted());
    do { break; } while (counted());
    while (bool going = color.w < 2.0) color.w += going ? 1.0 : 0.0;
    while (false) color.w = 7.0;
    [[dont_flatten]] if (count == 7) { terminateInvocation; color.x = 0.0; }
    count > 3 ? nothing() : nothing();
    color.xy += count > 2 ? shade.zw : vec2(everyPathReturns(shade.x), endless(shade.y));
    switch (count) {}
}
