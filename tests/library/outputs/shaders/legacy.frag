#extension GL_EXT_draw_buffers : require
#extension GL_EXT_frag_depth : require
#extension GL_OES_standard_derivatives : require
#extension GL_EXT_shader_framebuffer_fetch : require
#extension GL_ARM_shader_framebuffer_fetch : require
#extension GL_ARM_shader_framebuffer_fetch_depth_stencil : require
precision mediump float;
uniform sampler2DRect video;
uniform float level;
varying vec3 uv;
invariant gl_FragCoord;

void main() {
    vec4 before = gl_LastFragData[0] + gl_LastFragData[2] + gl_LastFragColorARM;
    gl_FragColor = before + texture2DRectProj(video, uv) + vec4(gl_PointCoord, dFdy(gl_FragCoord.xy));
    gl_FragDepthEXT = gl_FrontFacing ? gl_DepthRange.diff * level : gl_LastFragDepthARM + float(gl_LastFragStencilARM);
}
