"""Published keys that serve all the users of a system, so that only the inputs say whose proof it is."""

from collections.abc import Sequence
from typing import NamedTuple

from zkscript.groth16.inputs import Fixed, Source
from zkscript.groth16.keys import VerificationKey


class _System(NamedTuple):
    name: str
    naming_inputs: tuple[int, ...]
    """Whoever chooses one of these, counted from 1, can bring a program or a group of their own."""
    fingerprints: str
    """Of each of its keys: the low 32 bits of c0 in delta's x."""


_SYSTEMS = (
    _System("SP1", (1,), "e6d0d7dc dae93de0 12188af7 830e8e54 fb0122ed"),  # 1.2 to 5
    _System("SP1", (1, 3, 4), "5b2445b1 46b3b011"),  # 6.0 and 6.1
    _System("RISC Zero", (1, 2, 3, 4, 5), "7f3e0333"),  # from 1.0
    _System(
        "Semaphore",
        (1,),
        # A key for each tree depth: in version 3, and in each of the two set-ups of version 4.
        """
        c724aef0 86796558 758bda2b efc3bf22 8af1286d 2501b9c8 03c70116 0f7a66f5 b0a91a1a 34c591e0 a2a775ad
        1c807a43 fa6186e8 8edc85cc 9b0a4476 b386e8e2 c528e544

        67416f9a e15f2d62 5ee62a45 3c1efde5 80bd5bca 31ec16ea 9d433c56 b0bb4d07 35f44c7b 35138c17 797742e5
        897b6200 1ad424b3 e30820fd 099ffb48 16e16a0a 2ac41f7e e735b88f 43eaecbb dbd25d8d 023fe000 42f6887c
        909682d9 845157a9 e3a5beaa f782b115 7c2063dc 633d1fee 966ec01b 86f46a83 2510f752 40c80678

        00c956cc 9c666d20 50b78827 758a805a abde8c91 42b5bd7a aef222a7 edbda339 17e32b36 a143ae55 c3f927a1
        1c09e6a1 cd7e2b0a 16875066 2f755988 47afe936 ce7cea1a 5aaf92ca 8554493f 307a8d59 40a110b4 15174a69
        632fdb9f 83625971 ee8a86d5 6e82655d a8598905 596395ee 964f09aa d4c0d4f5 874fe1ee c52ff365
        """,
    ),
)


def shared_key_warning(key: VerificationKey, sources: Sequence[Source]) -> str | None:
    """None if the key is not known to be shared, or if the lock fixes the inputs that matter."""
    fingerprint = key.delta and f"{key.delta.x.integers()[0] % 2**32:08x}"
    system = next((each for each in _SYSTEMS if fingerprint in each.fingerprints.split()), None)
    if system is None:
        return None
    loose = [
        str(number)
        for number, source in enumerate(sources, start=1)
        if number in system.naming_inputs and not isinstance(source, Fixed)
    ]
    if not loose:
        return None
    return (
        f"every user of {system.name} has this key, so anyone can make a proof that fits this lock. "
        f"Fix input{'s' * (len(loose) > 1)} {', '.join(loose)} with --input or --public"
    )
