// What every stage knows of the frame. The precisions are written out, so that the stages agree on them.
#pragma once

const int MAX_LIGHTS = 4;

struct Light {
    highp vec3 position;
    highp float range;
    highp vec3 color;
};

layout(std140) uniform Scene {
    highp mat4 viewProjection;
    highp vec3 eye;
    highp float fogDensity;
    highp vec3 ambient;
    highp int lightCount;
    Light lights[MAX_LIGHTS];
} scene;
