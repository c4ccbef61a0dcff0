#version 320 es
#extension GL_EXT_geometry_point_size : require
layout(lines_adjacency, invocations = 2) in;
layout(triangle_strip, max_vertices = 4) out;
in Surface { vec3 normal; } surfaces[];
in float weights[][2];
centroid out vec3 normal;

void main() {
    for (int i = 0; i < gl_in.length(); i++) {
        gl_Position = gl_in[i].gl_Position;
        gl_PointSize = gl_in[i].gl_PointSize;
        gl_Layer = gl_InvocationID;
        gl_PrimitiveID = gl_PrimitiveIDIn;
        normal = surfaces[i].normal * weights[i][1];
        EmitVertex();
    }
    EndPrimitive();
}
