"""A loopback stand-in for WhatsOnChain, in front of a regtest node with -txindex. It follows the manual."""

import json
import re
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from zkscript.transaction.wire import Tx

BASE = "/v1/bsv/regtest"
PAGE = 2
CUT = 100
"""The hex digits of a script that a JSON reply keeps."""


class StandIn(ThreadingHTTPServer):
    """`faults` maps a piece of a route to the replies, as (status, text), that its next requests get."""

    def __init__(self, rpc):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.rpc, self.key, self.faults, self.requests = rpc, None, {}, []
        self.url = f"http://127.0.0.1:{self.server_port}{BASE}"
        self._mined, self._height = {}, 101
        self.beaten = []
        """Transactions that it still gives as unconfirmed, though another has taken their coin."""

    def known(self):
        """Each transaction since the first rewards, with its height."""
        while self._height < self.rpc.call("getblockcount"):
            self._height += 1
            txids = self.rpc.call("getblock", self.rpc.call("getblockhash", self._height))["tx"]
            self._mined |= {txid: (self._read(txid), self._height) for txid in txids[1:]}
        waiting = [*map(self._read, self.rpc.call("getrawmempool")), *self.beaten]
        return self._mined | {tx.hex_hash(): (tx, None) for tx in waiting}

    def _read(self, txid):
        return Tx.from_hex(self.rpc.call("getrawtransaction", txid))

    def answer(self, route, query):
        known = self.known()
        match route.split("/")[1:]:
            case ["chain", "info"]:
                return 200, self.rpc.call("getblockchaininfo")
            case ["block", "height", height]:
                return 200, {"hash": self.rpc.call("getblockhash", int(height))}
            case ["tx", txid, "hex"] if txid in known:
                return 200, known[txid][0].to_hex()
            case ["tx", "hash", txid] if txid in known:
                tx, height = known[txid]
                cut = [{"hex": each.script_pubkey.hex()[:CUT], "isTruncated": True} for each in tx.outputs]
                mined = {"blockheight": height} if height else {}
                return 200, {"txid": txid, "vout": [{"scriptPubKey": each} for each in cut], **mined}
            case ["tx", txid, index, "spent"]:
                for spender, (tx, height) in known.items():
                    for number, each in enumerate(tx.inputs):
                        if str(each.outpoint) == f"{txid}:{index}":
                            status = "confirmed" if height else "unconfirmed"
                            return 200, {"txid": spender, "vin": number, "status": status}
                return 404 if txid in known else 400, ""
            case ["script", digest, ("confirmed" | "unconfirmed") as kind, "history"]:
                return self._history(known, digest, kind == "confirmed", query)
        return 404, ""

    def _history(self, known, digest, is_mined, query):
        coins = {
            f"{txid}:{index}"
            for txid, (tx, _) in known.items()
            for index, each in enumerate(tx.outputs)
            if sha256(each.script_pubkey).digest()[::-1].hex() == digest
        }
        rows = [
            {"tx_hash": txid, **({"height": height} if height else {})}
            for txid, (tx, height) in known.items()
            if bool(height) == is_mined and (height or 0) >= int(query.get("height", 0))
            if any(coin.startswith(txid) for coin in coins) or coins & {str(i.outpoint) for i in tx.inputs}
        ]
        if is_mined and not rows:
            return 404, "Not Found"
        start = int(re.sub(r"\D", "", query.get("token", "0")))
        more = {"nextPageToken": f"page +/{start + PAGE}"} if rows[start + PAGE :] else {}
        return 200, {"script": digest, "result": rows[start : start + PAGE] or None, "error": "", **more}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        server.requests.append(self.path)
        faults = [replies for piece, replies in server.faults.items() if piece in self.path and replies]
        if self.headers["Authorization"] != server.key:
            status, body = 401, ""
        elif faults:
            status, body = faults[0].pop(0)
        elif not address.path.startswith(BASE):
            status, body = 404, ""
        else:
            query = {name: value for name, [value] in parse_qs(address.query).items()}
            status, body = server.answer(address.path.removeprefix(BASE), query)
        text = body if isinstance(body, str) else json.dumps(body, default=str)
        self.wfile.write(f"HTTP/1.0 {status} -\r\n\r\n{text}".encode())
