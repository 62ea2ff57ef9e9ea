pragma circom 2.1.0;

// Holds only if 2 <= value < 2^bits.
template Factor(bits) {
    signal input value;

    signal bit[bits];
    var sum = 0;
    for (var i = 0; i < bits; i++) {
        bit[i] <-- (value >> i) & 1;
        bit[i] * (bit[i] - 1) === 0;
        sum += bit[i] * 2 ** i;
    }
    sum === value;

    // The bits above the lowest are not all zero, because their sum has an inverse.
    signal inverse <-- value > 1 ? 1 / (value - bit[0]) : 0;
    inverse * (value - bit[0]) === 1;
}

// "I know two factors of n, and I say so for this transaction only."
template Bounty(bits) {
    signal input n;            // public input 1: the puzzle, which the lock fixes
    signal input transaction;  // public input 2: the lock computes it from the spending transaction
    signal input p;
    signal input q;

    // Without the ranges, any p would do, with q = n / p in the field. With them, p * q cannot wrap.
    assert(2 * bits < 254);
    Factor(bits)(p);
    Factor(bits)(q);
    p * q === n;

    // An input that is in no constraint may drop out of the key, and the proof would then fit any
    // transaction. This constraint is not linear, so the optimiser keeps it.
    signal square <== transaction * transaction;
}

component main {public [n, transaction]} = Bounty(120);
