"""Other tools' files and our verifier file. The only place that parses."""

from zkscript.formats.readers import read_key, read_proof, read_public
from zkscript.formats.reading import FORMATS
from zkscript.formats.verifier_file import read_verifier, write_verifier

__all__ = ["FORMATS", "read_key", "read_proof", "read_public", "read_verifier", "write_verifier"]
