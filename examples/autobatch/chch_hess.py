"""ChCh and Hess signatures under one authority, in one batch and in any order."""

from random import Random

import chch
import hess
from authority import extract, setup
from toolkit import Sample, demonstrate, messages

from zkscript.batching import Batcher

batcher = Batcher(chch.scheme, hess.scheme)


def sample(rng: Random, size: int) -> Sample:
    master, fixed = setup(rng)
    items = []
    for i, message in enumerate(messages(size)):
        who, sign = b"author of " + message, (chch.sign, hess.sign)[i % 2]
        items.append(sign(rng, who, extract(master, who), message))
    return fixed, items


if __name__ == "__main__":
    demonstrate(batcher, sample)
