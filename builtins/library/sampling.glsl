// The work of a sampler that takes the nearest texel. `state` has three wrap modes, and the highest level to sample.

#define LEVEL_OF_DETAIL(vec, ivec) \
    float level_of_detail_(vec across, vec down, ivec size) { \
        return log2(max(length(across * vec(size)), length(down * vec(size)))); \
    }
LEVEL_OF_DETAIL(vec2, ivec2)
LEVEL_OF_DETAIL(vec3, ivec3)

vec2 queried_detail_(float detail, int levels) {
    return vec2(clamp(detail, 0.0, float(levels - 1)), detail);
}

int nearest_level_(float detail, int levels, ivec4 state) {
    return int(clamp(ceil(detail - 0.5), 0.0, float(min(levels - 1, state.w))));
}

// GL_CLAMP_TO_EDGE and GL_CLAMP_TO_BORDER, GL_MIRRORED_REPEAT, and else GL_REPEAT.
int wrap(float at, int size, int offset, int mode) {
    float texel = floor(at * float(size)) + float(offset);
    float period = float(mode == 0x8370 ? 2 * size : size);
    if (mode != 0x812F && mode != 0x812D) {
        texel -= period * floor((texel + 0.5) / period);
        texel = texel < float(size) ? texel : period - 1.0 - texel;
    }
    return int(clamp(texel, 0.0, float(size - 1)));
}

ivec2 nearest_texel_(vec2 at, ivec2 first_size, int level, ivec2 offset, ivec4 state) {
    ivec2 size = max(first_size >> level, 1);
    return ivec2(wrap(at.x, size.x, offset.x, state.x), wrap(at.y, size.y, offset.y, state.y));
}

ivec3 nearest_texel_(vec3 at, ivec3 first_size, int level, ivec3 offset, ivec4 state) {
    ivec3 size = max(first_size >> level, 1);
    int z = wrap(at.z, size.z, offset.z, state.z);
    return ivec3(wrap(at.x, size.x, offset.x, state.x), wrap(at.y, size.y, offset.y, state.y), z);
}

// The low bits of GL_NEVER to GL_ALWAYS stand for less, equal and greater. 0 is GL_LEQUAL.
float compare_depth_(float reference, float depth, int function) {
    float clamped = clamp(reference, 0.0, 1.0);
    int relation = clamped < depth ? 1 : clamped == depth ? 2 : 4;
    return float(((function == 0 ? 0x203 : function) & relation) != 0);
}

int face_of(vec3 direction) {
    vec3 size = abs(direction);
    if (size.z >= size.x && size.z >= size.y) {
        return direction.z < 0.0 ? 5 : 4;
    }
    return size.y >= size.x ? (direction.y < 0.0 ? 3 : 2) : (direction.x < 0.0 ? 1 : 0);
}

// A face's own s and t, and the way out through it.
mat3 axes_of(int face) {
    float side = (face & 1) == 0 ? 1.0 : -1.0;
    if (face < 2) {
        return mat3(vec3(0.0, 0.0, -side), vec3(0.0, -1.0, 0.0), vec3(side, 0.0, 0.0));
    }
    if (face < 4) {
        return mat3(vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, side), vec3(0.0, side, 0.0));
    }
    return mat3(vec3(side, 0.0, 0.0), vec3(0.0, -1.0, 0.0), vec3(0.0, 0.0, side));
}

// s and t, which stay below 1, and the face.
vec3 place_on_face_(vec3 direction) {
    int face = face_of(direction);
    vec3 own = direction * axes_of(face);
    return vec3(clamp(0.5 * own.xy / own.z + 0.5, 0.0, 0.999999), float(face));
}

vec2 slope_on_face_(vec3 direction, vec3 slope) {
    mat3 axes = axes_of(face_of(direction));
    vec3 own = direction * axes;
    vec3 change = slope * axes;
    return 0.5 * (change.xy * own.z - own.xy * change.z) / (own.z * own.z);
}

// The texel, and its face, that lies `shift` texels from where `direction` points.
ivec3 texel_beside_(vec3 direction, vec2 shift, ivec2 size) {
    vec3 place = place_on_face_(direction);
    vec2 centre = (floor(place.xy * vec2(size) + shift) + 0.5) / vec2(size);
    vec3 beside = place_on_face_(axes_of(int(place.z)) * vec3(2.0 * centre - 1.0, 1.0));
    return ivec3(beside * vec3(size, 1.0));
}
