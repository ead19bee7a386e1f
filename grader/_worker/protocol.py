"""The messages between the grader and a kernel. A kernel sends values, never verdicts."""

import socket
from typing import Annotated, Generic, Literal, TypeVar

from msgspec import Meta, Struct, msgpack

from grader._worker import MAX_TEXT

Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Names = Annotated[tuple[Text, ...], Meta(max_length=50)]


class Message(Struct, frozen=True, tag=True, array_like=True):
    pass


class Setup(Message, frozen=True):
    """The first message to a new kernel. The user's paths are bytes: they may not be UTF-8."""

    key: bytes  # signs Jupyter's messages
    endpoint: str | None  # prefix of its Jupyter sockets; None for TCP on loopback
    home: str
    folder: str  # where it works
    own_folder: bytes | None  # what `folder` is a copy of
    supplied: tuple[bytes, ...]  # the assignment's files in `folder`
    module_file: bytes | None  # None for a notebook
    functions: tuple[str, ...]  # names that must stay callable
    forbidden: tuple[str, ...]
    value_bytes: int
    memory_bytes: int
    user: tuple[int, int] | None
    confined: bool
    readable: tuple[bytes, ...]
    hidden: tuple[bytes, ...]


class Run(Message, frozen=True):
    """Run one statement of the cell that nbclient is executing."""

    cell: int | None
    line: int
    start: int
    end: int
    defines: tuple[str, ...]


class Forget(Message, frozen=True):
    names: tuple[str, ...]


class EndCell(Message, frozen=True):
    """Answered once the next cell has begun."""


class Settle(Message, frozen=True):
    """All cells have run; calls follow."""


class Describe(Message, frozen=True):
    names: tuple[str, ...]  # the first that exists is described
    argument_count: int


class Read(Message, frozen=True):
    variable: str


class Review(Message, frozen=True):
    """Ask what was printed and which files were opened."""


class StandIn(Struct, frozen=True):
    name: str  # in the handout
    replaces: tuple[str, ...]  # in the student's file
    parameters: tuple[str, ...]
    as_list: bool = False  # the student's own version returns lists, and its callers expect them


class Call(Message, frozen=True):
    name: str
    arguments: bytes
    draws: bool = False
    render: bool = False
    stand_ins: tuple[StandIn, ...] = ()
    random_seed: int = 0


class Ask(Message, frozen=True):
    """Student code called a stand-in. The grader relays this to the reference's own kernel."""

    name: Text
    arguments: bytes


class Ready(Message, frozen=True):
    shell: str
    iopub: str


class Broken(Message, frozen=True):
    """The kernel could not be set up."""

    reason: str


class Line(Struct, frozen=True):
    file: Text
    number: int
    function: Text
    code: Text


class Error(Struct, frozen=True):
    kind: Text
    message: Text
    lines: Annotated[tuple[Line, ...], Meta(max_length=20)] = ()

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}" if self.message else self.kind


Stop = Literal["time", "submission-time", "memory", "processes", "disk", "size", "crash"]


class Outcome(Message, frozen=True):
    value: bytes | None = None
    error: Error | None = None
    stopped: Stop | None = None
    changed: Annotated[tuple[int, ...], Meta(max_length=50)] = ()  # positions of arguments
    warning: Text | None = None
    forbidden: Text | None = None
    printed: Text = ""
    png: bytes | None = None


class Description(Message, frozen=True):
    name: Text | None = None  # None if there is nothing of that name
    type_name: Text | None = None  # set if it cannot be called
    parameters: Names = ()
    accepts: bool = True  # the handout's number of arguments
    stub: bool = False
    unused: Names = ()  # parameters that its code never reads
    global_arrays: Names = ()  # that its code reads


class Summary(Message, frozen=True):
    names: Names
    printed_characters: int = 0


Request = Setup | Run | Forget | EndCell | Settle | Describe | Read | Review | Call | Ask | Outcome
Reply = Ready | Broken | Ask | Outcome | Description | Summary
Incoming = TypeVar("Incoming")


class Channel(Generic[Incoming]):
    """Length-prefixed messages on a socket. A timeout in mid-message loses nothing."""

    def __init__(
        self, connection: socket.socket, decoder: "msgpack.Decoder[Incoming]", max_bytes: int
    ) -> None:
        self._connection = connection
        self._decoder = decoder
        self._max_bytes = max_bytes
        self._received = bytearray()

    def send(self, message: Message) -> None:
        body = msgpack.encode(message)
        self._connection.sendall(len(body).to_bytes(4) + body)

    def receive(self) -> Incoming:
        """Raises EOFError when the peer has gone, and ValueError if it sent nonsense."""
        while (message := self.poll()) is None:
            pass
        return message

    def poll(self) -> Incoming | None:
        """Wait for data only once, so that a peer that trickles cannot hold up the caller."""
        if not self._whole_size():
            if not (chunk := self._connection.recv(1 << 17)):
                raise EOFError
            self._received += chunk
        if not (size := self._whole_size()):
            return None
        with memoryview(self._received) as view, view[4:size] as body:
            message = self._decoder.decode(body)
        del self._received[:size]
        return message

    def _whole_size(self) -> int:
        """Of the first message, or 0 until all of it is here."""
        size = 4 + int.from_bytes(self._received[:4])
        if size > self._max_bytes:
            raise ValueError("the message is too long")
        return size if len(self._received) >= size else 0
