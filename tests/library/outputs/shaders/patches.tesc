#version 320 es
#extension GL_EXT_tessellation_point_size : require
layout(vertices = 3) out;
in vec3 normal[];
in Corner { vec2 uv; flat int id; } corners[];
out vec3 smoothed[];
patch out vec4 middle[2];
patch out Shared { float size; } whole;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_out[gl_InvocationID].gl_PointSize = gl_in[0].gl_PointSize;
    smoothed[gl_InvocationID].zx = normal[gl_PatchVerticesIn - 1].xy + corners[1].uv;
    barrier();
    middle[1].xy = smoothed[2].xy;
    whole.size = float(gl_PrimitiveID + corners.length());
    gl_TessLevelOuter[gl_InvocationID] = gl_TessLevelInner[0] = 4.0;
    gl_BoundingBox[0] = gl_BoundingBox[1] = vec4(1.0);
}
