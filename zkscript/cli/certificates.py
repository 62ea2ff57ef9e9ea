"""A certificate in words, and as JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from math import ceil, log2

import click

from zkscript.certify.demands import (
    CHALLENGE_BYTES,
    OPEN,
    Certificate,
    Demand,
    NeedsHeight,
    NeedsPayment,
    NeedsPreimage,
    NeedsSignature,
    NeedsWitness,
    Plain,
    PlainBeacon,
    PlainKey,
    PlainOpening,
    PlainPlonkKey,
    PlainProduct,
    PlainSigners,
    Statements,
)
from zkscript.transaction import Address

_WITNESSES = {
    PlainKey: ("groth16", "a valid Groth16 proof under"),
    PlainPlonkKey: ("plonk", "a valid PLONK proof under"),
    PlainProduct: ("pairing", "points that solve the pairing equation of"),
    PlainOpening: ("kzg", "a valid KZG opening under"),
    PlainSigners: ("bls", "a valid BLS signature under"),
    PlainBeacon: ("drand", "a valid drand beacon under"),
}
_MESSAGES = {OPEN: "any bytes of the spender's", "transaction": "the spending transaction"}


def show(certificate: Certificate, size: int, paths: Mapping[Statements, str]) -> None:
    click.echo(f"Certified: {size:,} bytes, with no number longer than {certificate.longest_number:,} bytes.")
    for number, way in enumerate(certificate.ways, start=1):
        click.echo(f"\n{f'Way {number}' if certificate.ways[1:] else 'Every spend'} needs:")
        for each in way:
            lines = (
                _lines(each, paths[each.statements]) if isinstance(each, NeedsWitness) else [_sentence(each)]
            )
            click.echo("  - " + "\n      ".join(lines))


def document(certificate: Certificate, paths: Mapping[Statements, str]) -> dict[str, object]:
    return {
        "certified": True,
        "ways": [[_fields(each, paths) for each in way] for way in certificate.ways],
        "longest_number": certificate.longest_number,
        "state_length": certificate.state_length,
    }


def _lines(demand: NeedsWitness, path: str) -> Iterator[str]:
    count, bad = len(demand.statements), demand.bad_challenges
    error = f", soundness error below 2^{ceil(log2(bad) - 8 * CHALLENGE_BYTES)}" if bad else ""
    each = f"a batch of {count}, each " if count > 1 else ""
    yield f"{each}{_WITNESSES[type(demand.statements[0])][1]} {path} (method {demand.method}{error})"
    items = [_terms(*item) for item in zip(demand.statements, demand.inputs, strict=True)]
    are_alike = items.count(items[0]) == count
    for number, terms in enumerate(items[:1] if are_alike else items, start=1):
        yield from (
            f"{'' if are_alike else f'item {number}, '}{name}: {value}" for name, value in terms.items()
        )
    subjects = {difference.inputs for difference in demand.differences}
    if len(subjects) == 1 and len(demand.differences) == count * (count - 1) // 2:
        yield f"any two differ in {_subject(*subjects)}"
    else:
        yield from (
            f"items {d.first} and {d.second} differ in {_subject(d.inputs)}" for d in demand.differences
        )


def _subject(inputs: tuple[int, ...]) -> str:
    return f"input {' or '.join(map(str, inputs))}" if inputs else "their messages"


def _terms(statement: Plain, inputs: tuple[str, ...]) -> dict[str, str]:
    numbered = {f"input {number}": each for number, each in enumerate(inputs, start=1)}
    match statement:
        case PlainKey(commitments=[_, *_], commitment_hash=name):
            return numbered | {"commitment hash": name}
        case PlainOpening(_, commitment, z, y):
            return {"commitment": OPEN if commitment == OPEN else "fixed", "z": str(z), "y": str(y)}
        case PlainSigners(_, messages, tag):
            said = (f"0x{each.hex()}" if isinstance(each, bytes) else _MESSAGES[each] for each in messages)
            return {"tag": repr(tag)[2:-1], **{f"message {i}": each for i, each in enumerate(said, start=1)}}
        case PlainBeacon(round=number):
            return {"round": str(number)}
    return numbered


def _sentence(demand: Demand) -> str:
    assert not isinstance(demand, NeedsWitness)
    match demand:
        case NeedsSignature(key_hash, is_whole):
            return f"a signature by {_address(key_hash)}" + ("" if is_whole else ", under any flag")
        case NeedsPreimage(digest):
            return f"the SHA-256 preimage of {digest.hex()}"
        case NeedsHeight(height, is_alone):
            return f"a block above height {height}" + ", and no other input" * is_alone
        case NeedsPayment(key_hash, satoshis):
            return f"a payment of {satoshis:,} satoshis to {_address(key_hash)}"
    fee = f", and by a fee of at most {demand.fee_cap:,} satoshis" if demand.fee_cap else ""
    return f"a next coin with this code, whose state and amount change only as those inputs say{fee}"


def _address(key_hash: bytes) -> str:
    return f"{Address.of(key_hash, is_main=True)} (testnet {Address.of(key_hash, is_main=False)})"


def _fields(demand: Demand, paths: Mapping[Statements, str]) -> dict[str, object]:
    if not isinstance(demand, NeedsWitness):
        fields = {
            name: each.hex() if isinstance(each, bytes) else each for name, each in asdict(demand).items()
        }
        return {"kind": type(demand).__name__.removeprefix("Needs").lower(), **fields}
    return {
        "kind": _WITNESSES[type(demand.statements[0])][0],
        "key": paths[demand.statements],
        "items": [_terms(*item) for item in zip(demand.statements, demand.inputs, strict=True)],
        "differences": [*map(asdict, demand.differences)],
        "method": demand.method,
        "bad_challenges": demand.bad_challenges,
    }
