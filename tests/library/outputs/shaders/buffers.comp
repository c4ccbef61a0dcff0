#version 320 es
layout(local_size_x = 4, local_size_y = 2) in;
struct Item { bool live; mat2x4 turn; float weights[2]; bvec3 axes[2]; };
struct Plain { vec3 at; float size[3]; };
layout(std140, row_major) uniform Constants { Item first; layout(column_major) Item second; Plain plain; } constants[2];
layout(std430, binding = 0) coherent buffer Items { Plain plain; uvec4 totals; volatile int count; Item items[]; };
layout(std140, binding = 1) restrict writeonly buffer Copies { Item copy; bool done; } copies[2];
layout(binding = 0) uniform atomic_uint hits;
layout(binding = 0, offset = 16) uniform atomic_uint grid[2][3];
layout(binding = 0, offset = 4) uniform atomic_uint misses[2];
uniform Item loose;
uniform int which;
shared Item common_item;
shared uint sums[8];

uint bump(atomic_uint counter) { return atomicCounterIncrement(counter); }
uint bumpRow(atomic_uint row[3]) { return bump(row[which]) + atomicCounterDecrement(row[2]); }

void main() {
    common_item = constants[which].first;
    barrier();
    items[items.length() - 1] = loose == constants[1].second ? common_item : items[0];
    copies[1].copy = items[gl_GlobalInvocationID.x];
    copies[0].done = items[1].axes[which].y && !items[2].live;
    plain = constants[0].plain;
    totals.wx = uvec2(bump(hits) + bump(misses[1]), bumpRow(grid[which]) + bumpRow(grid[1]));
    atomicAdd(totals.y, atomicMax(sums[gl_LocalInvocationIndex], gl_WorkGroupSize.x + gl_NumWorkGroups.y + gl_WorkGroupID.z));
    atomicCompSwap(count, 1, 2);
}
