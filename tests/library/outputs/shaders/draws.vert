#version 310 es
#extension GL_ANGLE_multi_draw : require
#extension GL_ANGLE_base_vertex_base_instance_shader_builtin : require
#extension GL_OVR_multiview2 : require
#extension GL_EXT_clip_cull_distance : require
#extension GL_EXT_fragment_shading_rate_primitive : require
#pragma STDGL invariant(all)
layout(num_views = 2) in;
uniform sampler2D heights;
struct Pair { float a; mat2 b; };
out Pair pair;
flat out uint view;

void main() {
    view = gl_ViewID_OVR;
    gl_Position = texture(heights, vec2(gl_DrawID, gl_BaseVertex + gl_BaseInstance + gl_InstanceID));
    gl_ClipDistance[2] = gl_CullDistance[0] = 1.0;
    gl_PrimitiveShadingRateEXT = 1;
    if (view == 1u) return;
    pair.a = gl_DepthRange.near;
}
