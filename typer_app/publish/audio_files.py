"""Cut one span of an audio file into an MP3, which every browser plays."""

import io
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

RATE = 24_000
_BITS_A_SECOND = 48_000
_WARM_UP = 0.5  # seconds; a compressed frame depends on those before it
# Containers that hold their own sound. A playlist could name any other file or host.
_READING = {
    "format_whitelist": "wav,w64,flac,mp3,ogg,mov,matroska,aac,aiff,au,caf,amr,nistsphere,asf",
    "protocol_whitelist": "none",
}
# Before version 19, PyAV fails on a tag that is not UTF-8 unless it is given this option. Version
# 19 has no such option, and Python 3.11 cannot install it.
_IGNORE_BAD_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)

Samples = NDArray[np.float32]


class NotAudio(Exception):
    """The file cannot be decoded, or has no sound in that span or on that channel."""


class TooLong(Exception):
    """The file goes on for longer than the quoted words could."""


def cut(file: Path, start: float, end: float, channel: int | None, *, is_whole: bool) -> bytes:
    """Give a span as MP3. With `is_whole`, the file must stop by `end`. Channels count from 0."""
    try:
        # Given an open file, the decoder cannot take the name for a protocol or a pattern.
        with (
            file.open("rb") as opened,
            av.open(opened, "r", options=_READING, **_IGNORE_BAD_TAGS) as container,
        ):
            # One second more shows whether a whole file goes on.
            samples = _decoded(container, start, end + 1 if is_whole else end)
    except (av.FFmpegError, OSError, ValueError, IndexError):
        raise NotAudio from None
    if is_whole and samples.shape[1] > (end - start) * RATE:
        raise TooLong
    if channel is not None and len(samples) > 1:
        samples = samples[channel : channel + 1]
    if not samples.size:
        raise NotAudio
    return _encoded(samples.mean(axis=0, keepdims=True))


def _decoded(container: InputContainer, start: float, end: float) -> Samples:
    """Decode a span's samples, in one row for each channel."""
    stream = container.streams.audio[0]
    origin = float((stream.start_time or 0) * (stream.time_base or 0))
    if start > _WARM_UP:
        container.seek(int((origin + start - _WARM_UP) * av.time_base))
    resampler = av.AudioResampler("fltp", rate=RATE)
    frames, first = [], None
    for frame in container.decode(stream):
        time = (frame.time or 0) - origin
        if time >= end:
            break
        first = time if first is None else first
        frames += resampler.resample(frame)
    if first is None:
        raise NotAudio
    frames += resampler.resample(None)
    samples = np.concatenate([frame.to_ndarray() for frame in frames], axis=1, dtype=np.float32)
    return samples[:, max(0, round((start - first) * RATE)) : round((end - first) * RATE)]


def _encoded(samples: Samples) -> bytes:
    """Encode samples as MP3, with none of the source's tags."""
    written = io.BytesIO()
    with av.open(written, "w", format="mp3") as container:
        stream = container.add_stream("mp3", RATE, layout="mono", bit_rate=_BITS_A_SECOND)
        frame = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return written.getvalue()
