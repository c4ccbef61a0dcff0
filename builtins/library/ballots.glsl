// A ballot has a bit for each invocation of a subgroup. Metal's have 64 at most. `end` is the first that does not count.

uvec4 invocations_below(uint end) {
    uvec2 counts = uvec2(min(end, 32u), max(end, 32u) - 32u);
    return uvec4(mix((uvec2(1u) << (counts & 31u)) - 1u, uvec2(~0u), greaterThan(counts, uvec2(31u))), 0u, 0u);
}

uvec4 invocations_between_(uint start, uint end) {
    return invocations_below(end) & ~invocations_below(start);
}

bool has_vote_(uvec4 ballot, uint invocation) {
    return (ballot[invocation >> 5u & 3u] >> (invocation & 31u) & 1u) != 0u;
}

uint count_votes_(uvec4 ballot, uint end) {
    ivec4 counts = bitCount(ballot & invocations_below(end));
    return uint(counts.x + counts.y);
}

uint last_vote_(uvec4 ballot, uint end) {
    ivec4 last = findMSB(ballot & invocations_below(end));
    return uint(last.y < 0 ? last.x : 32 + last.y);
}

uint first_vote_(uvec4 ballot, uint end) {
    uvec4 votes = ballot & invocations_below(end);
    ivec4 first = findMSB(votes & -votes);
    return uint(first.x < 0 ? 32 + first.y : first.x);
}
