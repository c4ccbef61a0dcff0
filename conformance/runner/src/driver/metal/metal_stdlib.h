// As much of Metal's library as generated programs need, as C++ for this processor. As in Metal, a vector converts only
// when asked to, and no reference binds to a swizzle.
#pragma once

#define thread
#define constant const
#define fragment
#define INFINITY __builtin_inff()
#define EACH(N) for (int i = 0; i < N; i++)
#define BUILD(TYPE, N, VALUE) { TYPE result; EACH(N) result.at[i] = VALUE; return result; }

typedef unsigned int uint;

// FIRSTn to FOURTHn each call a macro with the letter and the index of every component of a vector with n of them.
#define FIRST2(F, ...) F(x, 0, __VA_ARGS__) F(y, 1, __VA_ARGS__)
#define FIRST3(F, ...) FIRST2(F, __VA_ARGS__) F(z, 2, __VA_ARGS__)
#define FIRST4(F, ...) FIRST3(F, __VA_ARGS__) F(w, 3, __VA_ARGS__)
#define SECOND2(F, ...) F(x, 0, __VA_ARGS__) F(y, 1, __VA_ARGS__)
#define SECOND3(F, ...) SECOND2(F, __VA_ARGS__) F(z, 2, __VA_ARGS__)
#define SECOND4(F, ...) SECOND3(F, __VA_ARGS__) F(w, 3, __VA_ARGS__)
#define THIRD2(F, ...) F(x, 0, __VA_ARGS__) F(y, 1, __VA_ARGS__)
#define THIRD3(F, ...) THIRD2(F, __VA_ARGS__) F(z, 2, __VA_ARGS__)
#define THIRD4(F, ...) THIRD3(F, __VA_ARGS__) F(w, 3, __VA_ARGS__)
#define FOURTH2(F, ...) F(x, 0, __VA_ARGS__) F(y, 1, __VA_ARGS__)
#define FOURTH3(F, ...) FOURTH2(F, __VA_ARGS__) F(z, 2, __VA_ARGS__)
#define FOURTH4(F, ...) FOURTH3(F, __VA_ARGS__) F(w, 3, __VA_ARGS__)

#define SWIZZLE(NAME, SIZE, ...) \
    const vec<T, SIZE> get_##NAME() const { \
        const int from[] = {__VA_ARGS__}; \
        vec<T, SIZE> result; \
        EACH(SIZE) result.at[i] = at[from[i]]; \
        return result; \
    } \
    void put_##NAME(vec<T, SIZE> value) { \
        const int to[] = {__VA_ARGS__}; \
        EACH(SIZE) at[to[i]] = value.at[i]; \
    } \
    __declspec(property(get = get_##NAME, put = put_##NAME)) vec<T, SIZE> NAME;
#define FOUR(letter, l, name, i, j, k) SWIZZLE(name##letter, 4, i, j, k, l)
#define THREE(letter, k, name, i, j, N) SWIZZLE(name##letter, 3, i, j, k) FOURTH##N(FOUR, name##letter, i, j, k)
#define TWO(letter, j, name, i, N) SWIZZLE(name##letter, 2, i, j) THIRD##N(THREE, name##letter, i, j, N)
#define ONE(letter, i, N) \
    T get_##letter() const { return at[i]; } \
    T put_##letter(T value) { return at[i] = value; } \
    __declspec(property(get = get_##letter, put = put_##letter)) T letter; \
    SECOND##N(TWO, letter, i, N)

#define ARITHMETIC(OP, N) \
    friend Plain operator OP(vec a, vec b) BUILD(Plain, N, a.at[i] OP b.at[i]) \
    void operator OP##=(Plain b) { EACH(N) at[i] OP##= b.at[i]; }
#define COMPARISON(OP, N) friend Bools operator OP(vec a, vec b) BUILD(Bools, N, a.at[i] OP b.at[i])
#define SHIFT(OP, N) \
    friend Plain operator OP(vec a, vec<uint, N> b) BUILD(Plain, N, a.at[i] OP b.at[i]) \
    void operator OP##=(vec<uint, N> b) { EACH(N) at[i] OP##= b.at[i]; }

#define VECTOR(N, ROOM) \
    using Plain = vec<T, N>; \
    using Bools = vec<bool, N>; \
    alignas((is_packed ? 1 : ROOM) * sizeof(T)) T at[is_packed ? N : ROOM]; \
    vec() = default; \
    vec(T value) { EACH(N) at[i] = value; } \
    vec(vec<T, N, !is_packed> other) { EACH(N) at[i] = other.at[i]; } \
    template <class U> explicit vec(vec<U, N> other) { EACH(N) at[i] = T(other.at[i]); } \
    T &operator[](int i) { return at[checked(i, N)]; } \
    T operator[](int i) const { return at[checked(i, N)]; } \
    Plain operator-() const BUILD(Plain, N, -at[i]) \
    Plain operator~() const BUILD(Plain, N, ~at[i]) \
    Bools operator!() const BUILD(Bools, N, !at[i]) \
    ARITHMETIC(+, N) ARITHMETIC(-, N) ARITHMETIC(*, N) ARITHMETIC(/, N) ARITHMETIC(%, N) \
    ARITHMETIC(&, N) ARITHMETIC(|, N) ARITHMETIC(^, N) SHIFT(<<, N) SHIFT(>>, N) \
    COMPARISON(==, N) COMPARISON(!=, N) COMPARISON(<, N) COMPARISON(>, N) COMPARISON(<=, N) COMPARISON(>=, N) \
    FIRST##N(ONE, N)

namespace metal {

inline uint checked(uint index, uint length) {
    if (index >= length) __builtin_trap();
    return index;
}

template <class T, int N, bool is_packed = false> struct vec;

template <class T, bool is_packed> struct vec<T, 2, is_packed> {
    VECTOR(2, 2)
    vec(T a, T b) : at{a, b} {}
};

template <class T, bool is_packed> struct vec<T, 3, is_packed> {
    VECTOR(3, 4)
    vec(T a, T b, T c) : at{a, b, c} {}
    vec(vec<T, 2> a, T b) : at{a.at[0], a.at[1], b} {}
    vec(T a, vec<T, 2> b) : at{a, b.at[0], b.at[1]} {}
};

template <class T, bool is_packed> struct vec<T, 4, is_packed> {
    VECTOR(4, 4)
    vec(T a, T b, T c, T d) : at{a, b, c, d} {}
    vec(vec<T, 2> a, T b, T c) : at{a.at[0], a.at[1], b, c} {}
    vec(T a, vec<T, 2> b, T c) : at{a, b.at[0], b.at[1], c} {}
    vec(T a, T b, vec<T, 2> c) : at{a, b, c.at[0], c.at[1]} {}
    vec(vec<T, 2> a, vec<T, 2> b) : at{a.at[0], a.at[1], b.at[0], b.at[1]} {}
    vec(vec<T, 3> a, T b) : at{a.at[0], a.at[1], a.at[2], b} {}
    vec(T a, vec<T, 3> b) : at{a, b.at[0], b.at[1], b.at[2]} {}
};

template <class T, int N> struct array {
    T at[N];
    T &operator[](int i) { return at[checked(i, N)]; }
    const T &operator[](int i) const { return at[checked(i, N)]; }
};

template <int C, int R> struct matrix {
    using Column = vec<float, R>;
    using Row = vec<float, C>;
    Column at[C];
    matrix() = default;
    explicit matrix(float diagonal) { EACH(C * R) at[i / R].at[i % R] = i / R == i % R ? diagonal : 0; }
    template <class... Columns> matrix(Column first, Column second, Columns... rest) : at{first, second, rest...} {
        static_assert(2 + sizeof...(rest) == C, "it takes each column");
    }
    Column &operator[](int i) { return at[checked(i, C)]; }
    const Column &operator[](int i) const { return at[checked(i, C)]; }
    friend matrix operator+(matrix a, matrix b) BUILD(matrix, C, a.at[i] + b.at[i])
    friend matrix operator-(matrix a, matrix b) BUILD(matrix, C, a.at[i] - b.at[i])
    friend matrix operator*(matrix a, float b) BUILD(matrix, C, a.at[i] * b)
    friend matrix operator*(float a, matrix b) { return b * a; }
    friend Column operator*(matrix a, Row b) {
        Column sum(0);
        EACH(C) sum += a.at[i] * b.at[i];
        return sum;
    }
    friend Row operator*(Column a, matrix b) {
        Row sums(0);
        EACH(C * R) sums.at[i / R] += a.at[i % R] * b.at[i / R].at[i % R];
        return sums;
    }
    template <int K> matrix<K, R> operator*(matrix<K, C> b) const {
        using Product = matrix<K, R>;
        BUILD(Product, K, *this * b.at[i])
    }
    void operator+=(matrix b) { *this = *this + b; }
    void operator-=(matrix b) { *this = *this - b; }
    void operator*=(float b) { *this = *this * b; }
};

template <int C, int R> matrix<R, C> transpose(matrix<C, R> given) {
    matrix<R, C> result;
    EACH(C * R) result.at[i % R].at[i / R] = given.at[i / R].at[i % R];
    return result;
}

#define SIZES(F, ...) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__)
#define VECTOR_NAMES(N, T) \
    using T##N = vec<T, N>; \
    using packed_##T##N = vec<T, N, true>;
SIZES(VECTOR_NAMES, bool) SIZES(VECTOR_NAMES, int) SIZES(VECTOR_NAMES, uint) SIZES(VECTOR_NAMES, float)
#define MATRIX_NAME(R, C) using float##C##x##R = matrix<C, R>;
SIZES(MATRIX_NAME, 2) SIZES(MATRIX_NAME, 3) SIZES(MATRIX_NAME, 4)

// They are overloads and no templates, so that a call is ambiguous where it would be in Metal.
#define WIDE1(N, T, f) inline T##N f(T##N x) BUILD(T##N, N, f(x.at[i]))
#define WIDE2(N, T, f) inline T##N f(T##N x, T##N y) BUILD(T##N, N, f(x.at[i], y.at[i]))
#define WIDE3(N, T, Z, f) inline T##N f(T##N x, T##N y, Z##N z) BUILD(T##N, N, f(x.at[i], y.at[i], z.at[i]))
#define OF_ONE(T, f, VALUE) inline T f(T x) { return VALUE; } SIZES(WIDE1, T, f)
#define OF_TWO(T, f, VALUE) inline T f(T x, T y) { return VALUE; } SIZES(WIDE2, T, f)
#define OF_THREE(T, Z, f, VALUE) inline T f(T x, T y, Z z) { return VALUE; } SIZES(WIDE3, T, Z, f)
#define OF_NUMBERS(T) \
    OF_TWO(T, min, y < x ? y : x) \
    OF_TWO(T, max, x < y ? y : x) \
    OF_THREE(T, T, clamp, min(max(x, y), z)) \
    OF_THREE(T, bool, select, z ? y : x)
OF_NUMBERS(float) OF_NUMBERS(int) OF_NUMBERS(uint)
OF_ONE(float, abs, __builtin_fabsf(x))
OF_ONE(float, floor, __builtin_floorf(x))
OF_ONE(float, sign, (x > 0) - (x < 0))
OF_TWO(float, step, y >= x)

#define REDUCTIONS(N, ...) \
    inline bool any(bool##N x) { EACH(N) if (x.at[i]) return true; return false; } \
    inline bool all(bool##N x) { return !any(!x); } \
    inline float dot(float##N x, float##N y) { float sum = 0; EACH(N) sum += x.at[i] * y.at[i]; return sum; }
SIZES(REDUCTIONS, )
inline float3 cross(float3 x, float3 y) { return x.yzx * y.zxy - x.zxy * y.yzx; }

// The invocation goes on, as a helper.
static bool is_discarded;
inline void discard_fragment() { is_discarded = true; }

} // namespace metal

// The argument for any buffer.
struct Bound {
    const void *bytes;
    template <class Block> operator const Block &() const { return *static_cast<const Block *>(bytes); }
};
