"""Small videos in every format, whose frames can be told apart after lossy coding."""

import io
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import av
import cv2
import numpy as np
from PIL import Image

COUNT, RATE = 12, 10
H264 = {"bf": "2", "g": "4", "x264-params": "b-adapt=0:scenecut=0"}
OPTIONS = {
    "libx264": H264,
    "libx265": {"x265-params": "log-level=none:pools=none:frame-threads=1"},
    "libvpx-vp9": {"crf": "20", "cpu-used": "8"},
    "libsvtav1": {"preset": "10", "svtav1-params": "lp=1"},
    "mjpeg": {"qmax": "3"},
    "mpeg4": {"bf": "2", "g": "6", "qmax": "4"},
}


def pictures(count=COUNT, width=96, height=64):
    """A white square that crosses a lopsided, textured scene."""
    coarse = np.random.default_rng(0).integers(0, 160, (4, 6, 3), np.uint8)
    frames = np.repeat(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_LINEAR)[None], count, axis=0)
    for index, frame in enumerate(frames):
        frame[8:24, 6 * index : 6 * index + 16] = 255
    return frames


def assert_shows(video, frames, tolerance=6):
    """Each frame is near its original, and nearer to that than to any other."""
    read = list(video.frames())
    assert all(frame.dtype == np.uint8 and frame.flags.c_contiguous and frame.flags.writeable for frame in read)
    assert np.shape(read) == np.shape(frames) == (len(video.time), *video.size[::-1], 3)
    errors = np.abs(np.array(read, np.int16)[:, None] - np.array(frames)[None]).mean(axis=(2, 3, 4))
    assert errors.argmin(axis=1).tolist() == list(range(len(frames)))
    assert errors.diagonal().max() <= tolerance


class Pipe(io.BytesIO):
    """A writer cannot go back in it to fill in sizes."""

    def seekable(self):
        return False


def encode(
    path,
    container="mp4",
    codec="libx264",
    frames=None,
    *,
    stamps=None,
    tick=Fraction(1, RATE),
    muxer=None,
    options=None,
    sound=0,
    piped=False,
    pixels="yuv420p",
    first=None,
    tag=None,
    convert=None,
):
    """`stamps` count in `tick`. `sound` is in seconds. `first` adds streams ahead of the video; `tag` edits its own."""
    frames = pictures() if frames is None else frames
    target = Pipe() if piped else str(path)
    with av.open(target, "w", format=container, options={"fflags": "+bitexact", **(muxer or {})}) as file:
        leading = first(file) if first else []
        stream = file.add_stream(codec, rate=RATE, options=dict(OPTIONS.get(codec, {}) if options is None else options))
        codec = stream.codec_context
        codec.height, codec.width = frames[0].shape[:2]
        codec.pix_fmt, codec.time_base, codec.thread_count = pixels, tick, 1
        if tag:
            tag(stream)
        if sound:
            audio = file.add_stream("libopus" if container == "webm" else "aac", rate=8000, layout="mono")
            silence = av.AudioFrame.from_ndarray(np.zeros((1, int(8000 * sound)), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            leading += [*audio.encode(silence), *audio.encode()]
        file.mux(leading)
        for stamp, picture in zip(stamps or range(len(frames)), frames, strict=True):
            frame = av.VideoFrame.from_ndarray(picture, format="rgb24").reformat(format=pixels, **(convert or {}))
            frame.pts, frame.time_base = stamp, tick
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    if piped:
        path.write_bytes(target.getvalue())
    return path


def av1(path):
    """As root, the encoder gives its caller's thread real-time priority for good, which would starve other tests."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(encode, path, codec="libsvtav1").result()


def remux(source, path, edit):
    """Copies the packets of a video, each after `edit(index, packet)`."""
    with av.open(str(source)) as old, av.open(str(path), "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        for index, packet in enumerate(packet for packet in old.demux(video=0) if packet.size):
            edit(index, packet)
            packet.stream = stream
            new.mux(packet)
    return path


def forget_segment_size(content):
    """Makes the bytes of a Matroska file those of a live stream that states its duration."""
    size = content.index(bytes.fromhex("18538067")) + 4
    content[size : size + 8] = b"\x01" + b"\xff" * 7


def animate(path, container, frames=None, duration=1000 // RATE, **options):
    """A GIF or WebP as Pillow writes it: after the first frame, only the part that changed."""
    first, *rest = (Image.fromarray(frame) for frame in (pictures() if frames is None else frames))
    first.save(path, container, save_all=True, append_images=rest, duration=duration, **options)
    return path


def save_array(path, array=None):
    with path.open("wb") as file:
        np.save(file, pictures() if array is None else array)
    return path


def packet_edges(path):
    """Where each packet starts and ends."""
    with av.open(str(path)) as file:
        spans = [(packet.pos, packet.size) for packet in file.demux() if packet.size and packet.pos is not None]
    return sorted({edge for start, size in spans for edge in (start, start + size)})


FRAGMENTS = "frag_keyframe+empty_moov"
# Formats that say where they end.
SIZED = {
    "h264": encode,
    "h264, index first": lambda path: encode(path, muxer={"movflags": "faststart"}),
    "h264, index first, long sound": lambda path: encode(path, muxer={"movflags": "faststart"}, sound=3),
    "h264, indexed fragments": lambda path: encode(
        path, muxer={"movflags": f"{FRAGMENTS}+dash+global_sidx+skip_trailer"}
    ),
    "h264 in mov, long sound": lambda path: encode(path, "mov", sound=3),
    "h264 in mkv": lambda path: encode(path, "matroska", muxer={"cluster_time_limit": "300"}),
    "h264 in mkv, long sound": lambda path: encode(path, "matroska", sound=3),
    "h264 in avi": lambda path: encode(path, "avi"),
    "h264 in avi, long sound": lambda path: encode(path, "avi", sound=3),
    "hevc": lambda path: encode(path, codec="libx265"),
    "av1": av1,
    "vp8": lambda path: encode(path, "webm", "libvpx"),
    "vp9": lambda path: encode(path, "webm", "libvpx-vp9", muxer={"cluster_time_limit": "300"}),
    "vp9, long sound": lambda path: encode(path, "webm", "libvpx-vp9", sound=3),
    "mpeg4": lambda path: encode(path, codec="mpeg4"),
    "mpeg4 in avi, long sound": lambda path: encode(path, "avi", "mpeg4", sound=3),
    "mjpeg in avi": lambda path: encode(path, "avi", "mjpeg", pixels="yuvj420p", convert={"dst_color_range": "JPEG"}),
    "prores": lambda path: encode(path, "mov", "prores", pixels="yuv422p10le"),
    "gif": lambda path: animate(path, "GIF"),
    "lossy webp": lambda path: animate(path, "WEBP", quality=90),
    "lossless webp": lambda path: animate(path, "WEBP", lossless=True, method=0),
    "npy": save_array,
}
# Formats in which a cut between two parts leaves a valid file.
STREAMED = {
    "fragments": lambda path: encode(path, muxer={"movflags": FRAGMENTS}),
    "fragments after a first part, long sound": lambda path: encode(path, muxer={"movflags": "frag_keyframe"}, sound=3),
    "fragments with no trailer": lambda path: encode(path, muxer={"movflags": f"{FRAGMENTS}+dash+skip_trailer"}),
    "piped mkv": lambda path: encode(path, "matroska", piped=True, muxer={"cluster_time_limit": "300"}),
    "piped webm, long sound": lambda path: encode(path, "webm", "libvpx-vp9", piped=True, sound=3),
    "piped avi": lambda path: encode(path, "avi", "mpeg4", piped=True),
    "raw h264": lambda path: encode(path, "h264"),
    "raw hevc": lambda path: encode(path, "hevc", "libx265"),
    "raw mpeg4": lambda path: encode(path, "m4v", "mpeg4"),
}
FORMATS = SIZED | STREAMED
