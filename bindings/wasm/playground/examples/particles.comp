#version 310 es

layout(local_size_x = 64) in;

struct Particle {
    vec3 position;
    float mass;
    vec3 velocity;
};

layout(std140, binding = 0) uniform Step {
    float seconds;
    vec3 gravity;
};

layout(std430, binding = 1) buffer Swarm {
    uint count;
    Particle particles[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < count) {
        particles[index].velocity += gravity * seconds;
        particles[index].position += particles[index].velocity * seconds;
    }
}
