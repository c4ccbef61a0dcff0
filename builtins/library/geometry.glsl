// The targets have these only for vectors, or not at all.

float distance_(float x, float y) {
    return abs(x - y);
}

float dot_(float x, float y) {
    return x * y;
}

float normalize_(float x) {
    return sign(x);
}

float faceforward_(float normal, float incident, float reference) {
    return reference * incident < 0.0 ? normal : -normal;
}

float reflect_(float incident, float normal) {
    return incident - 2.0 * normal * incident * normal;
}

float refract_(float incident, float normal, float eta) {
    float cosine = normal * incident;
    float k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    return k < 0.0 ? 0.0 : eta * incident - (eta * cosine + sqrt(k)) * normal;
}

#define FACE_FORWARD(vec) \
    vec faceforward_(vec normal, vec incident, vec reference) { return dot(reference, incident) < 0.0 ? normal : -normal; }
FACE_FORWARD(vec2)
FACE_FORWARD(vec3)
FACE_FORWARD(vec4)
