"""Serves chDB, ClickHouse's embedded build, over ClickHouse's HTTP interface on loopback.

It passes each query on with its settings and parameters, and has no logic of its own. It checks no
password and reads no compressed request, so it is only for tests.
"""

import argparse
import itertools
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import chdb
from chdb.state.sqlitelike import Connection

GREETING = "SELECT displayName(), version(), revision(), timezone()"
NOT_SETTINGS = {"query", "query_id", "database", "default_format", "client_protocol_version"}


def greet(engine: Connection) -> bytes:
    """Answers the Go client's first query with revision 0, the only Native format that chDB writes.

    The client reads this one answer in its newest format, where a block starts with some flags,
    and each column has one more after its type.
    """
    block = b"\x01\x00\x02\xff\xff\xff\xff\x00" + bytes([4, 1])
    for expression in ("displayName()", "version()", "toUInt32(0)", "timezone()"):
        column: bytes = engine.query(f"SELECT materialize({expression}) AS c", "Native").bytes()[2:]
        type_end = 3 + column[2]
        block += column[:type_end] + b"\x00" + column[type_end:]
    return block


def run(engine: Connection, options: dict[str, str], body: bytes) -> Generator[bytes, None, None]:
    """Runs one request, and yields its answer in pieces."""
    parameters = {name.removeprefix("param_"): value for name, value in options.items() if name.startswith("param_")}
    for name, value in options.items():
        if name not in NOT_SETTINGS and not name.startswith("param_"):
            engine.query(f"SET {name} = {{value:String}}", params={"value": value})
    if "database" in options:
        engine.query("USE {name:Identifier}", params={"name": options["database"]})
    query = options.get("query") or body.decode()
    output = options.get("default_format", "TabSeparated")
    if query == GREETING:
        yield greet(engine)
    elif "query" in options and (insert := re.fullmatch(r"(INSERT .*) FORMAT (\w+)\s*", query, re.DOTALL)):
        with engine.send_insert(insert[1], insert[2]) as rows:
            rows.append(body)
            rows.finish()
    elif query.lstrip().startswith(("SELECT", "WITH")):
        with engine.send_query(query, output, params=parameters) as stream:
            for piece in stream:
                yield piece.bytes()
    else:
        yield engine.query(query, output, params=parameters).bytes()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    engine_address = ""

    def read_body(self) -> bytes:
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        pieces = []
        while size := int(self.rfile.readline(), 16):
            pieces.append(self.rfile.read(size))
            self.rfile.readline()
        self.rfile.readline()
        return b"".join(pieces)

    def answer(self, status: int, pieces: Iterator[bytes]) -> None:
        """Sends a response. An error on the way breaks the connection, which the client notices."""
        self.send_response(status)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for piece in filter(None, pieces):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n")

    def do_POST(self) -> None:
        options = dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))
        # If the client goes away, the query must end before its connection does.
        with chdb.connect(self.engine_address) as engine, closing(run(engine, options, self.read_body())) as pieces:
            try:
                first = next(pieces, b"")
            except (chdb.ChdbError, RuntimeError) as error:
                self.answer(500, iter([str(error).encode()]))
            else:
                self.answer(200, itertools.chain([first], pieces))

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Logs only errors."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--data", required=True, help="the folder of the tables")
    parser.add_argument("--config", help="a ClickHouse configuration file")
    arguments = parser.parse_args()
    Handler.engine_address = arguments.data + (f"?config-file={arguments.config}" if arguments.config else "")
    # The engine, with its merges and mutations, runs as long as a connection is open.
    with chdb.connect(Handler.engine_address):
        ThreadingHTTPServer(("127.0.0.1", arguments.port), Handler).serve_forever()


if __name__ == "__main__":
    main()
