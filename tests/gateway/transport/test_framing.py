"""Our frames against those of the `websockets` library."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode
from websockets.protocol import SERVER, Protocol

from nertz.gateway.transport import framing
from nertz.wire.frames import FRAME_BYTES_MAX

SIZES = [0, 1, 3, 4, 125, 126, 127, 3000, FRAME_BYTES_MAX + 1]
USUAL_FIRST_BYTES = [0x81, 0x82, 0x01, 0x02, 0x00, 0x80, 0x89, 0x8A]


@pytest.mark.parametrize("size", [*SIZES, 2**16 - 1, 2**16])
def test_a_frame_is_written_as_the_library_writes_it(size):
    for data, opcode in [("x" * size, Opcode.TEXT), (b"x" * size, Opcode.BINARY)]:
        assert framing.message_frame(data) == Frame(opcode, b"x" * size).serialize(mask=False)


@st.composite
def client_frames(draw):
    first = draw(st.sampled_from(USUAL_FIRST_BYTES * 40 + [n for n in range(256) if n != 0x88]))
    size = draw(st.sampled_from(SIZES[:5] * 4 + SIZES))
    payload = (draw(st.binary(min_size=1, max_size=7)) * size)[:size]
    is_masked = draw(st.sampled_from([True] * 30 + [False]))
    return bytes([first]) + Frame(Opcode.BINARY, payload).serialize(mask=is_masked)[1:]


def as_the_library_reads(stream):
    protocol = Protocol(SERVER, max_size=FRAME_BYTES_MAX)
    protocol.receive_data(stream)
    found, opcode, pieces = [], None, b""
    for frame in protocol.events_received():
        if frame.opcode >= Opcode.CLOSE:
            found.append((frame.opcode, frame.data))
            continue
        opcode, pieces = frame.opcode or opcode, pieces + frame.data
        if frame.fin:
            found.append((opcode, pieces))
            pieces = b""
    return found, protocol.parser_exc is not None


@settings(max_examples=400)
@given(st.lists(client_frames(), max_size=6), st.sampled_from([1, 5, 200, 2**16]))
def test_any_frames_in_any_slices_are_read_as_the_library_reads_them(frames, slice_bytes):
    stream, reader, found, has_failed = b"".join(frames), framing.Reader(), [], False
    try:
        for start in range(0, len(stream), slice_bytes):
            found += reader.read(stream[start : start + slice_bytes])
    except framing.FramingError:
        has_failed = True
    assert (found, has_failed) == as_the_library_reads(stream)


def test_the_largest_frame_is_read_and_a_huge_one_is_refused_at_its_head():
    reader, largest = framing.Reader(), b"x" * FRAME_BYTES_MAX
    frame = Frame(Opcode.TEXT, largest).serialize(mask=True)
    assert list(reader.read(frame)) == [(Opcode.TEXT, largest)]
    with pytest.raises(framing.FramingError) as refusal:
        next(reader.read(b"\x81\xff" + (2**63).to_bytes(8) + b"mask"))
    assert refusal.value.args[0] == 1009
