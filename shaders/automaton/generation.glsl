// One generation of 32 cells at once, in bit-sliced arithmetic: bit i of each word belongs to cell i, and a
// number is a word for each of its binary digits. With a constant rule most of this folds away.

struct Rule {
    uint survive, birth, states;
};

struct Cells {
    uint live;
    uint counter[MAX_COUNTERS];
};

// Live cells in a neighbourhood, the middle one included.
struct Count {
    uvec4 low;
    uint sixteens;
};

// NVIDIA's compiler makes one instruction of the carry in this form, and two of the shorter ones.
uvec2 add_bits(uint a, uint b, uint c) {
    return uvec2(a ^ b ^ c, a & b | a & c | b & c);
}

// Of three numbers up to 3.
uvec4 add_threes(uvec2 a, uvec2 b, uvec2 c) {
    uvec2 ones = add_bits(a.x, b.x, c.x), twos = add_bits(a.y, b.y, c.y);
    uint carry = ones.y & twos.x;
    return uvec4(ones.x, ones.y ^ twos.x, twos.y ^ carry, twos.y & carry);
}

// Of three numbers up to 9.
Count add_nines(uvec4 a, uvec4 b, uvec4 c) {
    uvec2 ones = add_bits(a.x, b.x, c.x), twos = add_bits(a.y, b.y, c.y), fours = add_bits(a.z, b.z, c.z);
    uvec2 eights = add_bits(a.w, b.w, c.w);
    uvec2 third = add_bits(twos.y, fours.x, ones.y & twos.x), fourth = add_bits(fours.y, eights.x, third.y);
    return Count(uvec4(ones.x, ones.y ^ twos.x, third.x, fourth.x), eights.y | fourth.y);
}

// Of a number up to 3 and four bits.
Count add_cross(uvec2 column, uint a, uint b, uint c, uint d) {
    uvec2 first = add_bits(a, b, c), ones = add_bits(first.x, d, column.x);
    return Count(uvec4(ones.x, add_bits(first.y, ones.y, column.y), 0), 0);
}

uint choose(uint bit, uint if_clear, uint if_set) {
    return if_clear & ~bit | if_set & bit;
}

uint spread_bit(uint bits, int index) {
    return 0u - (bits >> index & 1);
}

uint among_four(uint set, uvec4 digits) {
    return choose(digits.y, choose(digits.x, spread_bit(set, 0), spread_bit(set, 1)),
                  choose(digits.x, spread_bit(set, 2), spread_bit(set, 3)));
}

uint among_eight(uint set, uvec4 digits) {
    return choose(digits.z, among_four(set, digits), among_four(set >> 4, digits));
}

uint among_sixteen(uint set, uvec4 digits) {
    uint low = among_eight(set, digits);
    return ((set ^ set >> 8) & 255) == 0 ? low : choose(digits.w, low, among_eight(set >> 8, digits));
}

// The cells whose count is a member of the set.
uint among(uint set, Count count) {
    return choose(count.sixteens, among_sixteen(set, count.low), among_sixteen(set >> 16, count.low));
}

// Only the first `counters` planes are used. Without `ages`, a live cell's counter becomes 0.
Cells next_cells(Cells now, Count count, Rule rule, uint within, int counters, bool ages) {
    uint last_stage = rule.states - 2, counting = 0, spent = ~0u;
    [[unroll]] for (int i = 0; i < MAX_COUNTERS; i++) {
        if (i < counters) {
            counting |= now.counter[i];
            spent = (last_stage >> i & 1) != 0 ? spent & now.counter[i] : spent | now.counter[i];
        }
    }
    uint survives = now.live & among(rule.survive << 1, count);
    uint fades = counting & ~(now.live | spent);
    // MAX_AGE is the first number with both of these digits.
    uint carry = ages ? fades | survives & ~(now.counter[4] & now.counter[5]) : fades;
    uint kept = ages ? fades | survives : fades;
    Cells next;
    next.live = survives | among(rule.birth, count) & within & ~(now.live | counting);
    [[unroll]] for (int i = 0; i < MAX_COUNTERS; i++) {
        next.counter[i] = i < counters ? (now.counter[i] ^ carry) & kept : 0;
        carry &= now.counter[i];
    }
    if (last_stage > 0)
        next.counter[0] |= now.live & ~survives;
    return next;
}

const Cells DEAD = Cells(0, uint[](0, 0, 0, 0, 0, 0, 0, 0));
