#version 310 es
// Counts an image's pixels by brightness. Each work group counts in shared memory first, and then adds its counts.

layout(local_size_x = 16, local_size_y = 8) in;

// One bin for each invocation of a group.
const uint BINS = gl_WorkGroupSize.x * gl_WorkGroupSize.y;

layout(rgba8, binding = 0) readonly uniform mediump image2D uImage;

layout(std430, binding = 1) buffer Histogram {
    uint counts[BINS];
} histogram;

shared uint groupCounts[BINS];

void main() {
    groupCounts[gl_LocalInvocationIndex] = 0u;
    barrier();

    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(uImage)))) {
        float brightness = dot(imageLoad(uImage, pixel).rgb, vec3(0.2126, 0.7152, 0.0722));
        atomicAdd(groupCounts[min(uint(brightness * float(BINS)), BINS - 1u)], 1u);
    }
    barrier();

    atomicAdd(histogram.counts[gl_LocalInvocationIndex], groupCounts[gl_LocalInvocationIndex]);
}
